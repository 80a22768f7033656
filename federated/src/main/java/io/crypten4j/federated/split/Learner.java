package io.crypten4j.federated.split;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import java.util.Map;

/**
 * The life cycle of a model that parties train together. A {@link LearnerExecutor} calls each
 * method at every party, on the session's thread. What may fail at one party alone belongs inside
 * {@link Party#run}, which keeps the parties in step.
 */
public interface Learner {
  /** Loads the data, before the first task. If it fails, the next task calls it again. */
  void initialize(Session mpc);

  /** Makes the model, after {@link #initialize}. If it fails, the next task calls it again. */
  void makeModel();

  /** Trains, checking the signal before each batch, and returns public metrics. */
  Map<String, Double> train(AbortSignal signal);

  /** Measures the model, checking the signal before each batch, and returns public metrics. */
  Map<String, Double> validate(AbortSignal signal);

  /** Tidies up after an aborted task. More tasks may follow. */
  default void abort() {}

  /** Releases whatever {@link #initialize} and {@link #makeModel} took, even if they failed. */
  default void finish() {}
}
