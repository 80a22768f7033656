package io.crypten4j.data.internal.regress.fit;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.DType;

/** What Newton's method needs of a family. Values of rows have the shape {@code [rows, 1]}. */
public interface Likelihood {
  /**
   * The derivatives by each row's linear predictor.
   *
   * @param rootWeights the roots of the second derivatives' sizes
   * @param correction is added to the information, where rows depend on each other
   * @param logDispersion of the factor between the inverse information and the covariance
   * @param isInRange whether all of it is right
   */
  record Derivatives(
      WideReals residuals,
      WideReals rootWeights,
      WideReals correction,
      WideReals logDispersion,
      Tensor isInRange) {
    static Derivatives ofIndependentRows(
        WideReals residuals, WideReals rootWeights, WideReals logDispersion, Tensor isInRange) {
      return new Derivatives(residuals, rootWeights, WideReals.of(0), logDispersion, isInRange);
    }
  }

  Derivatives at(WideReals predictors);

  /** A number that no eigenvalue of the information exceeds, once it is corrected. */
  default WideReals bound(WideReals information) {
    return information.map(Tensor::trace).add(0.5);
  }

  /** Information below 2^-bits of the whole is too near its rounding errors to be trusted. */
  default int conditionBits() {
    return 25;
  }

  /** Whether the weights grow exponentially, so that a long step would overshoot by far. */
  default boolean needsShortSteps() {
    return false;
  }

  /** Whether these predictors get every label right, or all but. */
  default Tensor separates(WideReals predictors) {
    return Tensor.scalar(0).to(DType.BOOL);
  }
}
