package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.NetworkOptions;
import io.netty.handler.ssl.SslProvider;
import java.util.List;

/** The two paths that a default run does not take: the JDK's engine, and link shaping. */
class ShapedJdkTlsContractTest extends CommunicatorContract {
  @Override
  List<Communicator> connect(List<String> names) {
    return Members.overTls(
        names, NetworkOptions.defaults().withShaping(2, 20_000), SslProvider.JDK);
  }
}
