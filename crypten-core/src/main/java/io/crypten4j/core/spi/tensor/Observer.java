package io.crypten4j.core.spi.tensor;

import java.util.List;

/** Follows a session, on the program's thread. Only a simulation gives it any value. */
public interface Observer {
  /** Takes a planned operation, and returns the tag by which later ones refer to its results. */
  Object operation(Observation observation);

  /** An operation or an input was refused. The program may catch that, and go on. */
  default void refused(Observation observation, String why) {}

  /** Why the program failed. It may come before or after {@link #ended}, or not at all. */
  default void failed(String why) {}

  /**
   * A simulation is about to share a model whose parts have these names, in the order of their use.
   */
  default void model(List<String> parts) {}

  /** A simulation is about to find the gradients of this loss. */
  void loss(double value);

  /** An optimiser has finished a step. */
  void stepped();

  /** The session is over. */
  void ended(boolean failed);
}
