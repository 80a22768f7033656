package io.crypten4j.federated.split;

/** Where a task can be stopped at all parties at once. */
@FunctionalInterface
public interface AbortSignal {
  /**
   * Asks all parties whether to go on, so all must call it. If not, it throws at all of them an
   * exception that the learner must let through.
   */
  void check();
}
