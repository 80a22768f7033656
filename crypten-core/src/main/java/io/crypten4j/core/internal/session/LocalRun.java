package io.crypten4j.core.internal.session;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.InMemoryNetwork;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.tensor.Probe;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** Runs every party, and the dealer, in threads of this JVM. */
public final class LocalRun {
  private record Failure(String member, Throwable cause) {}

  /** Says whose failure an exception is, without changing its type or its message. */
  private static final class ThrownAt extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ThrownAt(String member) {
      super("thrown at " + member, null, false, false);
    }
  }

  private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();
  private final List<Thread> threads = new ArrayList<>();

  private LocalRun() {}

  public static <T> Map<String, T> run(
      List<String> parties, Settings settings, Function<Session, T> program) {
    Sessions.requireParties(parties, settings);
    Map<String, T> results = Collections.synchronizedMap(new LinkedHashMap<>());
    if (settings.protocol() == Protocol.SIMULATE) {
      T result = runAndClose(Sessions.simulate(parties, settings), program);
      parties.forEach(party -> results.put(party, result));
    } else {
      new LocalRun().runInThreads(parties, settings, program, results);
    }
    Map<String, T> inOrder = new LinkedHashMap<>();
    parties.forEach(party -> inOrder.put(party, results.get(party)));
    return Collections.unmodifiableMap(inOrder);
  }

  public static <T> T runAndClose(Session session, Function<Session, T> program) {
    try {
      T result = program.apply(session);
      session.close();
      return result;
    } catch (RuntimeException | Error e) {
      Probe.failed(session, e);
      throw e;
    } finally {
      session.abort();
    }
  }

  private <T> void runInThreads(
      List<String> parties,
      Settings settings,
      Function<Session, T> program,
      Map<String, T> results) {
    List<String> members = new ArrayList<>(parties);
    String dealer = "dealer";
    while (members.contains(dealer)) {
      dealer += "_";
    }
    if (settings.protocol().hasDealer()) {
      members.add(dealer);
    }
    List<Communicator> network = InMemoryNetwork.connect(members);
    for (Communicator party : network.subList(0, parties.size())) {
      start(
          party,
          () -> results.put(party.name(), runAndClose(Sessions.over(party, settings), program)));
    }
    network.stream()
        .skip(parties.size())
        .forEach(member -> start(member, () -> Dealer.serve(member, settings)));
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      network.forEach(member -> member.abort("the run was interrupted"));
      threads.forEach(Thread::interrupt);
      Thread.currentThread().interrupt();
      throw new CancellationException("the local session was interrupted");
    }
    rethrowRootCause(parties);
  }

  private void start(Communicator member, Runnable work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (Throwable e) {
                failures.add(new Failure(member.name(), e));
                // An error before its session was open has told nobody.
                member.abort("its program failed");
              }
            },
            "party-" + member.name());
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  /** The others' failures only follow from the first that is not about a peer. */
  private void rethrowRootCause(List<String> parties) {
    Failure root =
        failures.stream()
            .filter(failure -> !(failure.cause() instanceof PeerException))
            .findFirst()
            .or(
                () ->
                    failures.stream()
                        .filter(failure -> parties.contains(failure.member()))
                        .findFirst())
            .orElse(null);
    if (root == null) {
      return;
    }
    root.cause().addSuppressed(new ThrownAt(root.member()));
    if (root.cause() instanceof Error error) {
      throw error;
    }
    throw root.cause() instanceof RuntimeException e
        ? e
        : new IllegalStateException(root.member() + " failed", root.cause());
  }
}
