package io.crypten4j.data.internal.regress.fit;

import io.crypten4j.autograd.spi.WideReals;

/**
 * Poisson regression, for counts that are divided by a unit.
 *
 * @param logDispersion of one over that unit
 */
public record Poisson(WideReals labels, WideReals logDispersion) implements Likelihood {
  @Override
  public Derivatives at(WideReals predictors) {
    WideReals roots = predictors.expOfHalf();
    return Derivatives.ofIndependentRows(
        labels.sub(roots.mul(roots)),
        roots,
        logDispersion,
        predictors.lt(StrictMath.log(Design.MAX_WEIGHT)).all());
  }

  @Override
  public boolean needsShortSteps() {
    return true;
  }
}
