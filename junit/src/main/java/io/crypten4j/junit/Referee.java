package io.crypten4j.junit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Watches the members of a run, and decides whose fault a failure is. */
final class Referee {
  private static final long POLL_MILLIS = 5;
  private static final Duration START_UP = Duration.ofSeconds(60);

  /** How long the others get to report and clean up, once one member has failed. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private Referee() {}

  /** Returns if all members end well, and otherwise throws the test's result. */
  static void judge(List<? extends Actor> actors, Duration timeout) throws InterruptedException {
    long deadline = after(START_UP.plus(timeout));
    boolean started = false;
    while (!actors.stream().allMatch(Actor::hasEnded) && mishaps(actors).isEmpty()) {
      if (!started && actors.stream().allMatch(Actor::hasStarted)) {
        started = true;
        deadline = after(timeout);
      }
      if (System.nanoTime() - deadline > 0) {
        throw hang(
            actors,
            started
                ? "did not finish within " + timeout.toSeconds() + " s"
                : "did not start within " + START_UP.plus(timeout).toSeconds() + " s");
      }
      Thread.sleep(POLL_MILLIS);
    }
    deadline = after(GRACE);
    while (!actors.stream().allMatch(Actor::hasEnded) && System.nanoTime() - deadline < 0) {
      Thread.sleep(POLL_MILLIS);
    }
    throwRootCause(mishaps(actors));
  }

  private static long after(Duration wait) {
    return System.nanoTime() + wait.toNanos();
  }

  private static List<Mishap> mishaps(List<? extends Actor> actors) {
    return actors.stream()
        .map(Actor::mishap)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparing(Mishap::kind).thenComparing(Mishap::time))
        .toList();
  }

  private static void throwRootCause(List<Mishap> mishaps) {
    if (mishaps.isEmpty()) {
      return;
    }
    Mishap root = mishaps.get(0);
    if (root.kind() == Mishap.Kind.ABORTED) {
      throw new TestAbortedException(
          root.member() + ": " + root.cause().getMessage(), root.cause());
    }
    AssertionFailedError failure =
        new AssertionFailedError(root.member() + " failed: " + root.cause(), root.cause());
    // Build tools and IDEs point at the outermost stack, so it is the party's.
    failure.setStackTrace(root.cause().getStackTrace());
    for (Mishap other : mishaps.subList(1, mishaps.size())) {
      if (other.kind() == Mishap.Kind.FAILED) {
        failure.addSuppressed(new Trace(other.member() + " failed too", List.of(), other.cause()));
      }
    }
    throw failure;
  }

  /** Blames the parties that do something other than wait for the rest. */
  private static AssertionFailedError hang(List<? extends Actor> actors, String problem)
      throws InterruptedException {
    List<Trace> stacks = new ArrayList<>();
    List<String> running = new ArrayList<>();
    List<String> busy = new ArrayList<>();
    List<StackTraceElement> shown = List.of();
    for (Actor actor : actors) {
      if (actor.hasEnded()) {
        continue;
      }
      running.add(actor.name());
      List<StackTraceElement> stack = actor.stack();
      stacks.add(new Trace(actor.name() + " was here", stack, null));
      if (!actor.name().equals(Run.DEALER) && !waitsForPeers(stack)) {
        busy.add(actor.name());
        shown = shown.isEmpty() ? stack : shown;
      }
    }
    AssertionFailedError failure =
        new AssertionFailedError(
            String.join(" and ", busy.isEmpty() ? running : busy) + " " + problem);
    if (!shown.isEmpty()) {
      failure.setStackTrace(shown.toArray(StackTraceElement[]::new));
    }
    stacks.forEach(failure::addSuppressed);
    return failure;
  }

  private static boolean waitsForPeers(List<StackTraceElement> stack) {
    return stack.stream()
        .map(StackTraceElement::getClassName)
        .filter(type -> !type.matches("(java|jdk|sun)\\..*"))
        .limit(1)
        .anyMatch(type -> type.matches("io\\.crypten4j\\.(comm|core\\.internal\\.engine)\\..*"));
  }
}
