package io.crypten4j.comm;

import io.netty.handler.ssl.SslProvider;
import java.util.List;

class BoringSslContractTest extends CommunicatorContract {
  @Override
  List<Communicator> connect(List<String> names) {
    return Members.overTls(names, NetworkOptions.defaults(), SslProvider.OPENSSL_REFCNT);
  }
}
