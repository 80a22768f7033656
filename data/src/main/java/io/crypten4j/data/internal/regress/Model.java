package io.crypten4j.data.internal.regress;

/** The kinds of regression. */
public enum Model {
  LINEAR,
  LOGISTIC,
  POISSON,
  COX
}
