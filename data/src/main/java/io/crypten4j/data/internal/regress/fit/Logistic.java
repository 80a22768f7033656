package io.crypten4j.data.internal.regress.fit;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.DType;

/** Logistic regression, for labels of 0 and 1. */
public record Logistic(WideReals labels) implements Likelihood {
  /** The smaller of the two probabilities comes from an exponential, and so keeps its digits. */
  @Override
  public Derivatives at(WideReals predictors) {
    Tensor negative = predictors.lt(0);
    WideReals size = predictors.map(eta -> eta.sub(eta.keep(negative).mul(2)));
    WideReals rootOdds = size.times(-1).expOfHalf();
    WideReals rootWeights = rootOdds.mul(size.sigmoid());
    WideReals probabilities =
        rootOdds.mul(rootWeights).map(p -> p.where(negative, p.neg().add(WideReals.word(1))));
    return Derivatives.ofIndependentRows(
        labels.sub(probabilities), rootWeights, WideReals.of(0), Tensor.scalar(1).to(DType.BOOL));
  }

  /** No weight is above a quarter. */
  @Override
  public WideReals bound(WideReals information) {
    return WideReals.of(0.5);
  }

  @Override
  public Tensor separates(WideReals predictors) {
    Tensor negative = labels.lt(0.5);
    return predictors.map(eta -> eta.neg().where(negative.logicalNot(), eta)).lt(1).all();
  }
}
