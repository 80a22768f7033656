package io.crypten4j.junit;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Watches the members of a run, and decides whose fault a failure is. */
final class Supervisor {
  private static final long POLL_MILLIS = 5;
  private static final Duration START_UP = Duration.ofSeconds(60);

  /** How long the others get to report and clean up, once one member has failed. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  /** How long those who only wait for a hung party get to reach that wait. */
  private static final Duration SETTLING = Duration.ofSeconds(20);

  private static final long LOOK_MILLIS = 200;

  private Supervisor() {}

  /** Returns if all members end well, and otherwise throws the test's result. */
  static void judge(List<? extends RunningMember> running, Duration timeout)
      throws InterruptedException {
    long deadline = after(START_UP.plus(timeout));
    boolean started = false;
    while (!running.stream().allMatch(RunningMember::hasEnded) && failures(running).isEmpty()) {
      if (!started && running.stream().allMatch(RunningMember::hasStarted)) {
        started = true;
        deadline = after(timeout);
      }
      if (System.nanoTime() - deadline > 0) {
        throw hang(
            running,
            started
                ? "did not finish within " + timeout.toSeconds() + " s"
                : "did not start within " + START_UP.plus(timeout).toSeconds() + " s");
      }
      Thread.sleep(POLL_MILLIS);
    }
    deadline = after(GRACE);
    while (!running.stream().allMatch(RunningMember::hasEnded)
        && System.nanoTime() - deadline < 0) {
      Thread.sleep(POLL_MILLIS);
    }
    throwRootCause(failures(running));
  }

  private static long after(Duration wait) {
    return System.nanoTime() + wait.toNanos();
  }

  private static List<MemberFailure> failures(List<? extends RunningMember> running) {
    return running.stream()
        .map(RunningMember::failure)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparing(MemberFailure::kind).thenComparing(MemberFailure::time))
        .toList();
  }

  private static void throwRootCause(List<MemberFailure> failures) {
    if (failures.isEmpty()) {
      return;
    }
    MemberFailure root = failures.get(0);
    if (root.kind() == MemberFailure.Kind.ABORTED) {
      throw new TestAbortedException(
          root.member() + ": " + root.cause().getMessage(), root.cause());
    }
    AssertionFailedError failure =
        new AssertionFailedError(root.member() + " failed: " + root.cause(), root.cause());
    // Build tools and IDEs point at the outermost stack, so it is the party's.
    failure.setStackTrace(root.cause().getStackTrace());
    for (MemberFailure other : failures.subList(1, failures.size())) {
      if (other.kind() == MemberFailure.Kind.FAILED) {
        failure.addSuppressed(
            new RemoteThrowable(other.member() + " failed too", List.of(), other.cause()));
      }
    }
    throw failure;
  }

  /**
   * Blames the parties that do something other than wait for the rest. On a slow machine some may
   * still be on their way to that wait, so it looks again until one party is left and stays put.
   */
  private static AssertionFailedError hang(List<? extends RunningMember> running, String problem)
      throws InterruptedException {
    long deadline = after(SETTLING);
    Snapshot seen = Snapshot.of(running);
    while (!seen.busy().isEmpty() && System.nanoTime() - deadline < 0) {
      Thread.sleep(LOOK_MILLIS);
      Snapshot earlier = seen;
      Snapshot now = Snapshot.of(running);
      if (now.busy().isEmpty()) {
        break;
      }
      seen = now;
      if (now.busy().size() == 1 && now.busy().equals(earlier.busy())) {
        break;
      }
    }
    List<String> busy = seen.busy();
    Map<String, List<StackTraceElement>> stacks = seen.stacks();
    AssertionFailedError failure =
        new AssertionFailedError(
            String.join(" and ", busy.isEmpty() ? stacks.keySet() : busy) + " " + problem);
    busy.stream()
        .map(name -> stacks.getOrDefault(name, List.of()))
        .filter(stack -> !stack.isEmpty())
        .findFirst()
        .ifPresent(stack -> failure.setStackTrace(stack.toArray(StackTraceElement[]::new)));
    stacks.forEach(
        (name, stack) ->
            failure.addSuppressed(new RemoteThrowable(name + " was here", stack, null)));
    return failure;
  }

  /** Where each member that has not ended is. */
  private record Snapshot(Map<String, List<StackTraceElement>> stacks) {
    static Snapshot of(List<? extends RunningMember> running) throws InterruptedException {
      Map<String, List<StackTraceElement>> stacks = new LinkedHashMap<>();
      for (RunningMember member : running) {
        if (!member.hasEnded()) {
          stacks.put(member.name(), member.stack());
        }
      }
      return new Snapshot(stacks);
    }

    List<String> busy() {
      return stacks.entrySet().stream()
          .filter(at -> !at.getKey().equals(TestRun.DEALER) && !waitsForPeers(at.getValue()))
          .map(Map.Entry::getKey)
          .toList();
    }
  }

  private static boolean waitsForPeers(List<StackTraceElement> stack) {
    return stack.stream()
        .map(StackTraceElement::getClassName)
        .filter(type -> !type.matches("(java|jdk|sun)\\..*"))
        .limit(1)
        .anyMatch(
            type ->
                type.matches("io\\.crypten4j\\.(comm\\.internal|core\\.internal\\.engine)\\..*"));
  }
}
