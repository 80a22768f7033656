package io.crypten4j.core.keeper;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.TrafficLimitException;
import io.crypten4j.core.internal.session.KeptSession;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One party's loop in one session. In each turn the requester names a request or none, all run its
 * handler, and each then says how that went and whether it leaves.
 */
final class Turns {
  private static final Logger LOG = LoggerFactory.getLogger(SessionKeeper.class);

  /** Idle parties still take turns, so that they notice a death or a wish to leave. */
  private static final Duration IDLE_TURN = Duration.ofMillis(200);

  private static final String DONE = "done";
  private static final String FAILED = "failed";

  /** It was told of another party's failure. */
  private static final String FOLLOWED = "followed";

  private static final String LEAVES = ", leaves";

  private final Session mpc;
  private final KeptSession kept;
  private final Party requester;
  private final RequestQueue queue;
  private final Attempt attempt;
  private final Handlers handlers = new Handlers();

  /** The types that each party serves, by rank. */
  private List<List<String>> served = List.of();

  /** A handler's value at this party, or else its error. */
  private record Outcome(@Nullable Object value, @Nullable Throwable error) {
    String word() {
      return error == null ? DONE : error instanceof PeerException ? FOLLOWED : FAILED;
    }
  }

  Turns(Party requester, RequestQueue queue, Attempt attempt) {
    this.mpc = requester.session();
    this.kept = new KeptSession(mpc);
    this.requester = requester;
    this.queue = queue;
    this.attempt = attempt;
  }

  /** Serves until some party wishes to leave, and gives its name. */
  String serve(BiConsumer<Session, Handlers> setup, BooleanSupplier leaves) {
    kept.signal("keep a session for " + requester.name(), mpc.parties(), "");
    setup.accept(mpc, handlers);
    served =
        kept.signal("list the handlers", mpc.parties(), String.join(" ", handlers.seal())).stream()
            .map(names -> List.of(names.split(" ", -1)))
            .toList();
    attempt.setUp();
    while (true) {
      List<String> said = take(requester.isSelf() ? nextServed() : null, leaves);
      attempt.endTurn();
      Optional<Party> leaver = firstWho(said, words -> words.endsWith(LEAVES));
      if (leaver.isPresent()) {
        return leaver.get().name();
      }
    }
  }

  private @Nullable Request nextServed() {
    Request next;
    try {
      next = queue.first(IDLE_TURN);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the session was interrupted");
    }
    if (next == null) {
      return null;
    }
    Optional<Party> refuser = firstWho(served, types -> !types.contains(next.type));
    if (refuser.isEmpty()) {
      return next;
    }
    String name = refuser.get().name();
    queue.remove(next);
    next.fail(
        new BadRequestException(name, name + " has no handler for '" + next.type + "'", null));
    return null;
  }

  /** Gives what each party said at the end of the turn. */
  private List<String> take(@Nullable Request request, BooleanSupplier leaves) {
    // If the session turns out to be dead here, the request waits for the next one.
    String type =
        kept.signal("name a request", List.of(requester), request == null ? "" : request.type)
            .get(0);
    if (type.isEmpty()) {
      return endOfTurn(DONE, leaves);
    }
    attempt.beginRun(request);
    if (request != null) {
      queue.remove(request);
    }
    Outcome outcome = run(type, request);
    List<String> said;
    try {
      said = endOfTurn(outcome.word(), leaves);
    } catch (PeerException e) {
      // A handler that threw here alone has left the parties out of step.
      if (outcome.word().equals(FAILED) && attempt.ending().isEmpty()) {
        report(type, request, outcome, mpc.self());
      }
      throw e;
    }
    report(type, request, outcome, culprit(said));
    return said;
  }

  @SuppressWarnings("UnusedException") // Only its own caller gets it.
  private Outcome run(String type, @Nullable Request request) {
    var handler =
        handlers
            .find(type)
            .orElseThrow(
                () ->
                    new PeerException(
                        requester.name(), requester + " named a request that was not agreed"));
    try {
      Optional<?> value =
          handler.apply(kept.lend(requester, request == null ? null : request.input));
      return new Outcome(
          Objects.requireNonNull(value, "a handler must not return null").orElse(null), null);
    } catch (Exception | AssertionError e) {
      // Other languages throw checked exceptions undeclared.
      if (kept.isUsable()) {
        return new Outcome(null, e);
      } else if (request == null
          || e instanceof PeerException
          || e instanceof TrafficLimitException) {
        throw e;
      }
      // It may quote the input, and why a session ended goes to the log and to other callers.
      String ended = "the session ended during the request '" + type + "'";
      request.fail(new SessionUnavailableException(ended + ": " + Failures.describe(e), e));
      throw new IllegalStateException(ended);
    }
  }

  private List<String> endOfTurn(String word, BooleanSupplier leaves) {
    // Speaking last spares the requester a round trip.
    List<Party> speakers =
        mpc.parties().stream().sorted(Comparator.comparing(requester::equals)).toList();
    List<String> said =
        kept.signal("end a request", speakers, word + (leaves.getAsBoolean() ? LEAVES : ""));
    return mpc.parties().stream().map(party -> said.get(speakers.indexOf(party))).toList();
  }

  /** The party at which the request failed first, if it did fail. */
  private @Nullable Party culprit(List<String> said) {
    return said.get(requester.rank()).startsWith(FAILED)
        ? requester
        : firstWho(said, words -> words.startsWith(FAILED))
            .or(() -> firstWho(said, words -> words.startsWith(FOLLOWED)))
            .orElse(null);
  }

  private void report(
      String type, @Nullable Request request, Outcome outcome, @Nullable Party culprit) {
    Throwable error = outcome.error();
    if (culprit != null) {
      String failed = "the request '" + type + "' failed at " + culprit.name();
      boolean own = culprit.isSelf() && error != null;
      if (request != null) {
        String message =
            failed + (own ? ": " + Failures.describe(error) : "; its own log says why");
        request.fail(new BadRequestException(culprit.name(), message, error));
      } else if (own) {
        LOG.warn("{}", failed, error);
      } else {
        LOG.debug("{}", failed);
      }
    } else if (request != null && outcome.value() != null) {
      request.answer(outcome.value());
    } else if (request != null) {
      String message = "the handler of '" + type + "' gave no result at " + requester.name();
      request.fail(new BadRequestException(requester.name(), message, null));
    }
  }

  private <T> Optional<Party> firstWho(List<T> byRank, Predicate<T> test) {
    return mpc.parties().stream().filter(party -> test.test(byRank.get(party.rank()))).findFirst();
  }
}
