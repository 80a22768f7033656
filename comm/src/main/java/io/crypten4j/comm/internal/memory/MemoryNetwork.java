package io.crypten4j.comm.internal.memory;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.spi.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The pipes between members that are threads of one JVM, and their first failure. */
public final class MemoryNetwork {
  private final List<String> members;
  private final Map<List<String>, MemoryPipe> pipes = new HashMap<>();
  private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();

  private MemoryNetwork(List<String> members) {
    this.members = Names.distinct(members);
    for (String from : members) {
      for (String to : members) {
        pipes.put(List.of(from, to), new MemoryPipe());
      }
    }
  }

  /** Returns one communicator for each member, in the same order. */
  public static List<Communicator> connect(List<String> members) {
    MemoryNetwork network = new MemoryNetwork(members);
    List<Communicator> all = new ArrayList<>();
    for (String member : members) {
      all.add(new MemoryCommunicator(network, member));
    }
    return List.copyOf(all);
  }

  List<String> members() {
    return members;
  }

  MemoryPipe pipe(String from, String to) {
    return Objects.requireNonNull(pipes.get(List.of(from, to)));
  }

  void fail(Failure cause) {
    if (failure.compareAndSet(null, cause)) {
      pipes.values().forEach(MemoryPipe::wake);
    }
  }

  void check() {
    Failure cause = failure.get();
    if (cause != null) {
      throw cause.toException();
    }
  }
}
