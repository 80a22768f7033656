package io.crypten4j.autograd;

/** What a loss does with its elements' losses. */
public enum LossReduction {
  /** Keeps them. */
  NONE,
  /** Averages them. */
  MEAN,
  /** Adds them up. */
  SUM,
  /** Adds them up, and divides by the size of the first dimension. */
  BATCH_MEAN;

  Tensor apply(Tensor losses) {
    return switch (this) {
      case NONE -> losses;
      case MEAN -> losses.mean();
      case SUM -> losses.sum();
      case BATCH_MEAN -> losses.dim() == 0 ? losses : losses.sum().div(losses.size(0));
    };
  }
}
