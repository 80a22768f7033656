package io.crypten4j.autograd;

import org.jspecify.annotations.Nullable;

/** The immutable settings of a cross entropy or a negative log-likelihood. */
public final class ClassLossOptions {
  final @Nullable Tensor weight;
  final long ignoreIndex;
  final double labelSmoothing;
  final LossReduction reduction;

  private ClassLossOptions(
      @Nullable Tensor weight, long ignoreIndex, double labelSmoothing, LossReduction reduction) {
    this.weight = weight;
    this.ignoreIndex = ignoreIndex;
    this.labelSmoothing = labelSmoothing;
    this.reduction = reduction;
  }

  /** Equal weights, class -100 ignored, no smoothing, and the mean. */
  public static ClassLossOptions defaults() {
    return new ClassLossOptions(null, -100, 0, LossReduction.MEAN);
  }

  /** One weight for each class, plain or secret. The mean over class numbers is weighted too. */
  public ClassLossOptions withWeight(Tensor perClass) {
    return new ClassLossOptions(perClass, ignoreIndex, labelSmoothing, reduction);
  }

  /** Targets with this number add nothing. If they are secret, so is how many there are. */
  public ClassLossOptions withIgnoreIndex(long index) {
    return new ClassLossOptions(weight, index, labelSmoothing, reduction);
  }

  /** Spreads this part of each target evenly over all classes. */
  public ClassLossOptions withLabelSmoothing(double part) {
    if (!(part >= 0 && part <= 1)) {
      throw new IllegalArgumentException("the label smoothing is " + part + "; expected 0 to 1");
    }
    return new ClassLossOptions(weight, ignoreIndex, part, reduction);
  }

  /** What becomes of the examples' losses. */
  public ClassLossOptions withReduction(LossReduction how) {
    return new ClassLossOptions(weight, ignoreIndex, labelSmoothing, how);
  }
}
