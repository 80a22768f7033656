package io.crypten4j.data.internal.regress.fit;

import io.crypten4j.autograd.spi.WideReals;

/**
 * A matrix whose rows are scaled to one size, so that neither tiny nor huge ones leave the range.
 *
 * @param logFactors for each row, of the factor that gives the original back
 */
record ScaledRows(WideReals rows, WideReals logFactors) {
  private static final double LOG_SIZE = 4;

  /** Smaller rows stay smaller, since the root of their factor would be out of range. */
  private static final double LEAST_LOG_SIZE = -14;

  static ScaledRows of(WideReals matrix) {
    WideReals logFactors =
        logSizes(matrix)
            .map(log -> log.maximum(WideReals.of(LEAST_LOG_SIZE).words()))
            .add(-LOG_SIZE);
    WideReals root = logFactors.times(-1).expOfHalf();
    return new ScaledRows(matrix.mul(root).mul(root), logFactors);
  }

  /** For each row, the logarithm of the sum of its elements' sizes. */
  static WideReals logSizes(WideReals matrix) {
    return matrix.map(x -> x.abs().sum(1, true)).log();
  }

  /** The product with a matrix whose rows are shorter than 2^12. */
  ScaledRows matmul(WideReals other) {
    ScaledRows product = of(rows.matmul(other));
    return new ScaledRows(product.rows, product.logFactors.add(logFactors));
  }

  /** For each of the original rows, the logarithm of its length. */
  WideReals logLengths() {
    WideReals lines = rows.map(x -> x.unsqueeze(1));
    return lines.matmul(lines.t()).map(x -> x.squeeze(1)).log().shiftRight(1).add(logFactors);
  }
}
