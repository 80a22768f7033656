package io.crypten4j.federated.split;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Brings all parties to one verdict on a task. A check for an abort and the report of a failure are
 * the same vote, so a party that fails can meet the others at their next check.
 */
final class TaskRun implements AbortSignal {
  private static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Stopped() {
      super("the parties have stopped this task", null, false, false);
    }
  }

  private final Session mpc;
  private final AtomicBoolean abortWanted;
  private ReturnCode verdict = ReturnCode.OK;
  private @Nullable RuntimeException failure;

  TaskRun(Session mpc, AtomicBoolean abortWanted) {
    this.mpc = mpc;
    this.abortWanted = abortWanted;
  }

  @Override
  public void check() {
    if (verdict == ReturnCode.OK) {
      vote(false);
    }
    if (verdict != ReturnCode.OK) {
      throw new Stopped();
    }
  }

  ReturnCode verdict() {
    return verdict;
  }

  /** Runs a stage unless the task has stopped, and returns whether it ended well at all parties. */
  boolean stage(Runnable work) {
    if (verdict != ReturnCode.OK) {
      return false;
    }
    boolean failed = fails(work);
    if (verdict == ReturnCode.OK) {
      vote(failed);
    }
    return verdict == ReturnCode.OK;
  }

  /** Runs the work that follows an abort. */
  void tidy(Runnable work) {
    vote(fails(work));
  }

  TaskResult result(Map<String, Double> metrics) {
    return new TaskResult(
        verdict,
        verdict == ReturnCode.OK ? metrics : Map.of(),
        verdict == ReturnCode.FAILED ? failure : null);
  }

  private boolean fails(Runnable work) {
    try {
      work.run();
      return false;
    } catch (Stopped e) {
      return false;
    } catch (RuntimeException e) {
      failure = e;
      return true;
    } catch (Error e) {
      mpc.abort();
      throw e;
    }
  }

  private void vote(boolean failed) {
    PlainTensor own = PlainTensor.ofLongs(failed ? 1 : 0, abortWanted.getAndSet(false) ? 1 : 0);
    try {
      // A sum of shares takes the same rounds for any number of parties.
      long[] counts =
          Purpose.of(
                  "how many parties have failed or wish to stop",
                  () ->
                      mpc.parties().stream()
                          .map(party -> Tensor.secret(party, Shape.of(2), DType.INT, () -> own))
                          .reduce(Tensor::add)
                          .orElseThrow()
                          .reveal())
              .toLongs();
      if (counts[0] > 0) {
        verdict = ReturnCode.FAILED;
      } else if (counts[1] > 0) {
        verdict = ReturnCode.ABORTED;
      }
    } catch (RuntimeException e) {
      // A peer is gone, or the parties are out of step.
      mpc.abort();
      verdict = ReturnCode.FAILED;
      failure = failure == null ? e : failure;
    }
  }
}
