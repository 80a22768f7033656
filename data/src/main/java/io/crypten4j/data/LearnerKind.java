package io.crypten4j.data;

import java.util.Locale;

/** The kind of model that a {@link JointTraining} fits. */
public enum LearnerKind {
  /** Linear or logistic regression with a ridge penalty, by Newton's method. */
  LINEAR,
  /** That linear model, and gradient-boosted trees for what it misses. */
  TREES,
  /** A multi-layer perceptron, by stochastic gradient descent. */
  MLP;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
