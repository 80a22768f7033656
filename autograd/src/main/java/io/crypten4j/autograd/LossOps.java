package io.crypten4j.autograd;

import io.crypten4j.core.internal.layout.Shapes;

/**
 * Losses of a {@link Tensor} of predictions against a target. Unless told otherwise, they give the
 * mean.
 */
public sealed interface LossOps permits Tensor {
  private Tensor self() {
    return (Tensor) this;
  }

  /** Broadcasting a target is nearly always a mistake, such as [n, 1] against [n]. */
  private void requireSameShape(String name, Tensor target) {
    if (!self().shape().equals(target.shape())) {
      throw Shapes.mismatch(
          name,
          self().shape(),
          target.shape(),
          "differ; the target must have the prediction's shape");
    }
  }

  /** The mean squared error. */
  default Tensor mseLoss(Tensor target) {
    return mseLoss(target, LossReduction.MEAN);
  }

  /** The squared error. */
  default Tensor mseLoss(Tensor target, LossReduction reduction) {
    requireSameShape("mseLoss", target);
    return reduction.apply(self().sub(target).square());
  }

  /** The mean absolute error. */
  default Tensor l1Loss(Tensor target) {
    return l1Loss(target, LossReduction.MEAN);
  }

  /** The absolute error. */
  default Tensor l1Loss(Tensor target, LossReduction reduction) {
    requireSameShape("l1Loss", target);
    return reduction.apply(self().sub(target).abs());
  }

  /** The mean of {@link #crossEntropy(Tensor, LossReduction)}. */
  default Tensor crossEntropy(Tensor target) {
    return crossEntropy(target, LossReduction.MEAN);
  }

  /**
   * The cross entropy of logits, whose classes lie along dimension 1, or 0 for a vector. The target
   * is either probabilities of the logits' shape, or class numbers in that shape without the
   * classes.
   */
  default Tensor crossEntropy(Tensor target, LossReduction reduction) {
    return reduction.apply(ClassLosses.crossEntropy(self(), target));
  }

  /** The mean of {@link #nllLoss(Tensor, LossReduction)}. */
  default Tensor nllLoss(Tensor target) {
    return nllLoss(target, LossReduction.MEAN);
  }

  /** The negative of the log-probability that each class number names. */
  default Tensor nllLoss(Tensor target, LossReduction reduction) {
    return reduction.apply(ClassLosses.negativeLogLikelihood(self(), target));
  }

  /** The mean of {@link #binaryCrossEntropy(Tensor, LossReduction)}. */
  default Tensor binaryCrossEntropy(Tensor target) {
    return binaryCrossEntropy(target, LossReduction.MEAN);
  }

  /** The cross entropy of probabilities. Each logarithm is at least -100, as in PyTorch. */
  default Tensor binaryCrossEntropy(Tensor target, LossReduction reduction) {
    requireSameShape("binaryCrossEntropy", target);
    return reduction.apply(ClassLosses.binary(self(), target));
  }

  /** The mean of {@link #binaryCrossEntropyWithLogits(Tensor, LossReduction)}. */
  default Tensor binaryCrossEntropyWithLogits(Tensor target) {
    return binaryCrossEntropyWithLogits(target, LossReduction.MEAN);
  }

  /** The cross entropy of the sigmoid of this, which is right for logits of any size. */
  default Tensor binaryCrossEntropyWithLogits(Tensor target, LossReduction reduction) {
    requireSameShape("binaryCrossEntropyWithLogits", target);
    Tensor x = self().detach();
    Tensor y = target.detach();
    Tensor losses = x.softplus().sub(x.mul(y));
    return reduction.apply(
        Graph.record(
            losses.data, self(), g -> g.mul(x.sigmoid().sub(y)), target, g -> g.mul(x).neg()));
  }
}
