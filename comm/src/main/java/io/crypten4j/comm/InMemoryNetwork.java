package io.crypten4j.comm;

import io.crypten4j.comm.internal.memory.MemoryNetwork;
import java.util.List;

/** Connects members that are threads of one JVM. Waits have no time-out. */
public final class InMemoryNetwork {
  private InMemoryNetwork() {}

  /** Returns one communicator for each member, in the same order. */
  public static List<Communicator> connect(List<String> members) {
    return MemoryNetwork.connect(members);
  }
}
