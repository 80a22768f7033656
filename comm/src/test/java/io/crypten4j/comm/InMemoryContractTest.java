package io.crypten4j.comm;

import java.util.List;

class InMemoryContractTest extends CommunicatorContract {
  @Override
  List<Communicator> connect(List<String> names) {
    return InMemoryNetwork.connect(names);
  }
}
