package io.crypten4j.inspector;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Pauses a simulation where its user asks. The program and the page meet here. */
final class Controls {
  enum Status {
    PAUSED,
    RUNNING,
    FINISHED,
    FAILED
  }

  /** The controls as the page shows them. */
  record State(
      Status status,
      String reason,
      @Nullable RecordedOperation at,
      List<Watchpoint> watchpoints,
      long changes) {}

  private enum Until {
    OPERATION,
    TRAINING_STEP,
    END
  }

  private final KnownNames names;
  private final boolean canRestart;
  private final List<Watchpoint> watchpoints = new ArrayList<>();
  private Status status = Status.PAUSED;
  private String reason = "Ready to start.";
  private Until until = Until.END;
  private @Nullable Search search;

  /** The name that was last refused or given up on. Asking for it again overrules that. */
  private @Nullable Target doubted;

  /** The search that an earlier run made in vain. This one returns to where that began. */
  private @Nullable Search undone;

  private long turns;
  private boolean trains;
  private @Nullable RecordedOperation at;
  private boolean detached;
  private boolean leaving;
  private boolean sawOverflow;
  private boolean missed;
  private OptionalInt restartBits = OptionalInt.empty();
  private int lastWatchpoint;
  private long changes;

  Controls(boolean canRestart) {
    this(canRestart, new KnownNames());
  }

  private Controls(boolean canRestart, KnownNames names) {
    this.canRestart = canRestart;
    this.names = names;
  }

  /** The controls of the next run, with the same watchpoints and names. */
  synchronized Controls again() {
    Controls next = new Controls(canRestart, names);
    next.watchpoints.addAll(watchpoints);
    next.lastWatchpoint = lastWatchpoint;
    names.runBegins();
    if (missed && search != null) {
      next.undo(search);
    }
    return next;
  }

  private synchronized void undo(Search vain) {
    undone = vain;
    change(Status.RUNNING, vain.nothing() + ". Going back to where the run was.");
    pauseIfBack(vain, null);
  }

  private void pauseIfBack(Search vain, @Nullable RecordedOperation node) {
    if (turns >= vain.from() || until == Until.OPERATION) {
      undone = null;
      pause(
          vain.nothing() + (turns >= vain.from() ? ". The run is back where it was." : "."), node);
    }
  }

  KnownNames names() {
    return names;
  }

  boolean canRestart() {
    return canRestart;
  }

  synchronized State state() {
    return new State(status, reason, at, List.copyOf(watchpoints), changes);
  }

  /** Waits while the run is paused, and ends it if the user has left. */
  synchronized void awaitTurn() {
    while (status == Status.PAUSED && !leaving) {
      await();
    }
    if (leaving && !detached) {
      throw new CancellationException("the run was ended in the inspector");
    }
  }

  synchronized void after(RecordedOperation node) {
    turns++;
    if (!detached) {
      names.ran(node);
    }
    if (undone != null) {
      pauseIfBack(undone, node);
    } else if (!detached) {
      whyStopAt(node).ifPresent(why -> pause(why, node));
    }
    awaitTurn();
  }

  synchronized void afterTrainingStep(int step, @Nullable RecordedOperation last) {
    turns++;
    trains = true;
    if (undone != null) {
      pauseIfBack(undone, last);
    } else if (!detached && until == Until.TRAINING_STEP) {
      pause("Training step " + step + " is done.", last);
    } else if (search != null) {
      giveUp(search, search.givesUpAfterStep(step)).ifPresent(why -> pause(why, last));
    }
    awaitTurn();
  }

  private Optional<String> whyStopAt(RecordedOperation node) {
    Stats stats = node.stats();
    if (stats != null && stats.overflow() != null && !sawOverflow) {
      sawOverflow = true;
      return Optional.of(stats.overflow());
    }
    return watchpoints.stream()
        .flatMap(watchpoint -> watchpoint.hit(node).stream())
        .findFirst()
        .or(
            () ->
                until == Until.OPERATION || (search != null && search.target().matches(node))
                    ? Optional.of("Stopped after " + node.operation() + ".")
                    : Optional.empty())
        .or(
            () ->
                search == null
                    ? Optional.empty()
                    : giveUp(search, search.givesUpAt(node, canRestart)));
  }

  private Optional<String> giveUp(Search vain, Optional<String> why) {
    why.ifPresent(reason -> doubted = vain.target());
    return why;
  }

  private void pause(String why, @Nullable RecordedOperation node) {
    at = node;
    change(Status.PAUSED, why);
  }

  synchronized void pauseSoon() {
    until = Until.OPERATION;
  }

  synchronized void step() {
    resume(Until.OPERATION);
  }

  synchronized void stepTraining() {
    resume(Until.TRAINING_STEP);
  }

  synchronized void runOn() {
    resume(Until.END);
  }

  synchronized void runTo(Target target) {
    boolean insists = target.isSameAs(doubted);
    Optional<String> objection =
        insists || isOver() ? Optional.empty() : names.objection(target, at, trains);
    if (objection.isPresent()) {
      doubted = target;
      throw new IllegalArgumentException(
          objection.get() + " Press Run to again to search on anyway.");
    }
    resume(Until.END);
    search = new Search(target, turns, !insists && !names.has(target));
  }

  private void resume(Until goal) {
    if (isOver()) {
      throw new IllegalArgumentException("the run is over");
    }
    until = goal;
    search = null;
    doubted = null;
    undone = null;
    at = null;
    change(Status.RUNNING, "");
  }

  synchronized void watch(Watchpoint.Kind kind, @Nullable Double bound) {
    watchpoints.add(Watchpoint.of(++lastWatchpoint, kind, bound));
    changes++;
  }

  synchronized void unwatch(int id) {
    watchpoints.removeIf(watchpoint -> watchpoint.id() == id);
    changes++;
  }

  /** Lets the program run to its end, whatever the page says. */
  synchronized void detach() {
    detached = true;
    if (!isOver()) {
      resume(Until.END);
    }
  }

  /** Ends the run, and asks for another if a precision is given. */
  synchronized void leave(OptionalInt bits) {
    restartBits = bits;
    leaving = true;
    notifyAll();
  }

  synchronized OptionalInt awaitDecision() {
    while (!leaving) {
      await();
    }
    return restartBits;
  }

  /** After a search in vain, it asks for another run with the same precision. */
  synchronized void finished(int fractionalBits) {
    at = null;
    names.runFinished();
    missed = search != null && canRestart && !leaving;
    if (missed) {
      leave(OptionalInt.of(fractionalBits));
    } else {
      change(Status.FINISHED, search == null ? "" : search.nothing() + ".");
    }
  }

  synchronized void failed(String why, @Nullable RecordedOperation where) {
    at = where;
    change(Status.FAILED, why);
  }

  private boolean isOver() {
    return status == Status.FINISHED || status == Status.FAILED;
  }

  private void change(Status next, String why) {
    status = next;
    reason = why;
    changes++;
    notifyAll();
  }

  @SuppressWarnings("WaitNotInLoop") // Every caller loops.
  private void await() {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the inspected run was interrupted");
    }
  }
}
