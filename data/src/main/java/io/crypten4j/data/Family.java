package io.crypten4j.data;

/** The model of a {@link JointRegression}. */
public enum Family {
  /** Least squares, for a label that is an amount. */
  LINEAR,
  /** The log odds of a label of two values. */
  LOGISTIC,
  /** The logarithm of a count's mean. */
  POISSON,
  /**
   * Proportional hazards, with Breslow's ties and no intercept. The label says whether the event
   * happened, and {@link RegressionOptions#withTime} names the time.
   */
  COX
}
