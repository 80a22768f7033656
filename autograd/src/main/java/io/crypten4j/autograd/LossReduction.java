package io.crypten4j.autograd;

/** What a loss does with its elements' losses. */
public enum LossReduction {
  /** Keeps them. */
  NONE,
  /** Averages them. */
  MEAN,
  /** Adds them up. */
  SUM;

  Tensor apply(Tensor losses) {
    return this == NONE ? losses : this == MEAN ? losses.mean() : losses.sum();
  }
}
