package io.crypten4j.federated.split;

import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs a {@link Learner}'s tasks by name. Every party has one, and gives it the same tasks in the
 * same order. Of a failure, the other parties learn no text.
 */
public final class LearnerExecutor implements AutoCloseable {
  /** The task that calls {@link Learner#train}. */
  public static final String TRAIN = "train";

  /** The task that calls {@link Learner#validate}. */
  public static final String VALIDATE = "validate";

  private final Session mpc;
  private final Learner learner;
  private final AtomicBoolean abortWanted = new AtomicBoolean();
  private boolean started;
  private boolean initialized;
  private boolean hasModel;
  private boolean closed;

  /** An executor that has run nothing yet. It does not own the session. */
  public LearnerExecutor(Session mpc, Learner learner) {
    this.mpc = mpc;
    this.learner = learner;
  }

  /**
   * Runs a task at all parties, after initialising the learner and making its model if need be.
   *
   * @throws IllegalStateException if this executor is closed
   */
  public TaskResult execute(String task) {
    if (closed) {
      throw new IllegalStateException("the executor is closed");
    }
    try {
      requireSameAtAll(task);
    } catch (RuntimeException e) {
      return new TaskResult(ReturnCode.FAILED, Map.of(), e);
    }
    if (!task.equals(TRAIN) && !task.equals(VALIDATE)) {
      return new TaskResult(ReturnCode.UNKNOWN_TASK, Map.of(), null);
    }
    started = true;
    TaskRun run = new TaskRun(mpc, abortWanted);
    initialized = initialized || prepare(run, () -> learner.initialize(mpc));
    hasModel = hasModel || prepare(run, learner::makeModel);
    Map<String, Double> metrics = new TreeMap<>();
    run.stage(
        () -> metrics.putAll(task.equals(TRAIN) ? learner.train(run) : learner.validate(run)));
    if (run.verdict() == ReturnCode.ABORTED) {
      run.tidy(learner::abort);
    }
    return run.result(metrics);
  }

  /**
   * Ends the running task at all parties, at its next check; if none is running, the next one. Any
   * thread of any one party may call it, and it does not wait. The session stays usable.
   */
  public void abort() {
    abortWanted.set(true);
  }

  /** Finishes the learner, if a task has started it. Every party must call it. */
  @Override
  public void close() {
    boolean mustFinish = started && !closed;
    closed = true;
    if (mustFinish) {
      learner.finish();
    }
  }

  /** A stage that was complete when an abort arrived must not run again. */
  private static boolean prepare(TaskRun run, Runnable stage) {
    return run.verdict() == ReturnCode.OK
        && (run.stage(stage) || run.verdict() == ReturnCode.ABORTED);
  }

  private void requireSameAtAll(String task) {
    List<String> named =
        Purpose.of(
            "the task, which all parties must name alike", () -> AllToAll.revealText(mpc, task));
    if (named.stream().distinct().count() > 1) {
      throw new IllegalArgumentException(
          "the parties " + mpc.parties() + " named different tasks: " + named);
    }
  }
}
