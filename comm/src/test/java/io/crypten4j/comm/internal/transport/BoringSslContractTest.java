package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.NetworkOptions;
import io.netty.handler.ssl.SslProvider;
import java.util.List;

class BoringSslContractTest extends CommunicatorContract {
  @Override
  List<Communicator> connect(List<String> names) {
    return Members.overTls(names, NetworkOptions.defaults(), SslProvider.OPENSSL_REFCNT);
  }
}
