package io.crypten4j.data.internal.regress.fit;

import io.crypten4j.autograd.spi.WideReals;

/**
 * The maximum of a likelihood, in secret.
 *
 * @param coefficients of the design's orthogonal columns
 * @param spread times its transpose, and times the square of the unit, is their covariance
 */
public record Maximum(Design design, WideReals coefficients, WideReals spread, WideReals logUnit) {
  /** A standard error below this share of the coefficients' size is too near their rounding. */
  private static final double LEAST_ERROR = 0x1p-31;

  /** Values with the logarithms of their standard errors, each of the shape {@code [count, 1]}. */
  public record Estimates(WideReals values, WideReals logErrors) {}

  /**
   * Sums of the given columns' coefficients. Opens whether all of them have enough digits.
   *
   * @param weights a row for each sum, no longer than 4
   * @param offsets what is added to each
   */
  public Estimates combine(WideReals weights, WideReals offsets) {
    WideReals given = design.basis().matmul(coefficients);
    WideReals logErrors =
        ScaledRows.of(weights.matmul(design.basis())).matmul(spread).logLengths().add(logUnit);
    WideReals logSize = given.map(x -> x.abs().max()).add(1).log();
    Refusal.require(
        Refusal.TOO_EXACT.when(logErrors.sub(logSize).lt(StrictMath.log(LEAST_ERROR)).any()));
    return new Estimates(weights.matmul(given).add(offsets), logErrors);
  }
}
