package io.crypten4j.data.internal.regress.fit;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.DType;

/**
 * Linear regression. Its first step all but solves it, and later ones refine that.
 *
 * @param freedom the number of rows that count, less that of the terms
 */
public record LeastSquares(WideReals labels, Tensor freedom) implements Likelihood {
  @Override
  public Derivatives at(WideReals predictors) {
    WideReals residuals = labels.sub(predictors);
    WideReals logFreedom = WideReals.of(freedom.mul(WideReals.word(1))).log();
    return Derivatives.ofIndependentRows(
        residuals,
        WideReals.of(1),
        ScaledRows.of(residuals.t()).logLengths().times(2).sub(logFreedom),
        Tensor.scalar(1).to(DType.BOOL));
  }
}
