package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.InMemoryNetwork;
import java.util.List;

class InMemoryContractTest extends CommunicatorContract {
  @Override
  List<Communicator> connect(List<String> names) {
    return InMemoryNetwork.connect(names);
  }
}
