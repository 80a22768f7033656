package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;
import java.util.Map;

/** Moves parameters against their gradients. */
public interface Optimizer {
  /** Forgets the gradients, which otherwise add up over backward passes. */
  void zeroGrad();

  /** Updates every parameter that has a gradient. */
  void step();

  /** The current learning rate, which is public. */
  double learningRate();

  /** Sets the learning rate for the steps to come. */
  void setLearningRate(double learningRate);

  /**
   * All that the next steps depend on, in a fixed order: {@code lr}, and for each parameter's
   * position entries such as {@code 0.step} and {@code 0.momentum_buffer}. The names and shapes
   * never change. The rate and the counts are plain. The rest is plain until a secret gradient
   * arrives, and may then have more fractional bits than the session.
   */
  Map<String, Tensor> state();

  /**
   * Goes on from the {@link #state} of an optimiser of this kind and settings.
   *
   * @throws IllegalArgumentException naming each missing, extra or misshapen entry; nothing changes
   */
  void loadState(Map<String, Tensor> state);
}
