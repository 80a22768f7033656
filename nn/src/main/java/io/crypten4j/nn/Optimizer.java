package io.crypten4j.nn;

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
}
