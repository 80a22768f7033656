package io.crypten4j.test.leaks;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.InMemoryNetwork;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Session;
import io.crypten4j.test.ForwardingCommunicator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;

/**
 * A run in which one party's messages are altered.
 *
 * @param silent whether it never ends the session while an honest party runs, so that whatever
 *     stops those is their own finding
 */
record Cheat(Cast cast, String cheater, boolean silent) {
  Cheat(Cast cast, String cheater) {
    this(cast, cheater, true);
  }

  /** What each party returned or threw, and all that was sent. */
  record Outcome(
      Map<String, double[]> results, Map<String, Throwable> failures, Recording recording) {
    List<Message> sent(String from, String to) {
      return recording.sent().stream()
          .filter(m -> m.from().equals(from) && m.to().equals(to))
          .toList();
    }
  }

  List<String> honest() {
    return cast.parties().stream().filter(name -> !name.equals(cheater)).toList();
  }

  /** The alteration gets each of the cheater's messages, with its number on its link. */
  Outcome run(
      BiFunction<Message, Integer, Message> alter,
      BiFunction<Session, Recording, double[]> program) {
    Map<String, Integer> counts = new ConcurrentHashMap<>();
    return run(
        new Recording(
            m ->
                m.from().equals(cheater)
                    ? alter.apply(m, counts.merge(m.to(), 1, Integer::sum) - 1)
                    : m),
        program);
  }

  Outcome run(Recording recording, BiFunction<Session, Recording, double[]> program) {
    Outcome outcome = new Outcome(new ConcurrentHashMap<>(), new ConcurrentHashMap<>(), recording);
    Map<String, CompletableFuture<Void>> members = new HashMap<>();
    List<Communicator> network = InMemoryNetwork.connect(cast.members());
    for (Communicator member : network) {
      String name = member.name();
      Communicator tapped =
          recording.wrap(silent && name.equals(cheater) ? new Silent(member) : member);
      Runnable part =
          () -> {
            try {
              cast.play(tapped, mpc -> outcome.results().put(name, program.apply(mpc, recording)));
            } catch (RuntimeException e) {
              outcome.failures().put(name, e);
            }
          };
      members.put(name, CompletableFuture.runAsync(part, Cast::start));
    }
    try {
      honest().forEach(name -> members.get(name).orTimeout(2, TimeUnit.MINUTES).join());
    } finally {
      network.get(cast.parties().indexOf(cheater)).abort("the test is over");
    }
    members.values().forEach(member -> member.orTimeout(2, TimeUnit.MINUTES).join());
    return outcome;
  }

  private static final class Silent extends ForwardingCommunicator {
    Silent(Communicator inner) {
      super(inner);
    }

    @Override
    public void abort(String reason) {
      close();
    }

    @Override
    public void close() {
      try {
        members().stream().filter(name -> !name.equals(name())).forEach(name -> link(name).flush());
      } catch (PeerException e) {
        // An honest party has ended the session already.
      }
    }
  }
}
