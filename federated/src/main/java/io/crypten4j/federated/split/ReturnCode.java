package io.crypten4j.federated.split;

/**
 * How a task ended. While the session lives, all parties get the same code. A later release may add
 * codes; all but {@link #OK} mean that the task gave no result.
 */
public enum ReturnCode {
  /** It ran to its end. */
  OK,
  /** No task has that name, and nothing ran. */
  UNKNOWN_TASK,
  /** Some party called {@link LearnerExecutor#abort}. */
  ABORTED,
  /** It failed at some party, or the parties named different tasks. */
  FAILED
}
