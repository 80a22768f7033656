package io.crypten4j.data.internal.regress.fit;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.Whitening;
import io.crypten4j.autograd.spi.WideReals;

/**
 * The terms of all rows in a basis in which they are orthogonal. Rows that do not count are zero.
 *
 * @param columns each has a length of 2^7.5
 * @param basis turns coefficients of these columns into those of the given ones
 * @param isIndependent whether the given columns were. If not, the rest is noise
 */
public record Design(WideReals columns, WideReals basis, Tensor isIndependent) {
  /** A given column's length is at most 2 to this power, so its cells keep their digits. */
  public static final int LENGTH_BITS = 8;

  /** The fractional bits of the weighted rows that {@link #information} takes. */
  static final int WEIGHTED_BITS = 17;

  /** A larger weight could overflow the information. */
  static final double MAX_WEIGHT = 0x1p12;

  private static final int ROOT_WEIGHT_BITS = 26;
  private static final int CONDITION_BITS = 30;

  /** The columns come in so many blocks, each of which is orthogonal or a part of one that is. */
  public static Design of(WideReals given, int blocks) {
    WideReals gram = given.t().matmul(given).shiftRight(2 * LENGTH_BITS);
    Whitening whitening = Whitening.of(gram, WideReals.of(blocks), CONDITION_BITS);
    return new Design(given.matmul(whitening.basis()), whitening.basis(), whitening.isRegular());
  }

  int rows() {
    return columns.words().size(0);
  }

  /** Each row times the root of its weight. Unlike the weight, that keeps its digits when small. */
  Tensor weighted(WideReals rootWeights) {
    Tensor roots = WideReals.truncate(rootWeights.words(), WideReals.BITS - ROOT_WEIGHT_BITS);
    return WideReals.truncate(
        roots.mul(columns.high()), ROOT_WEIGHT_BITS + WideReals.HIGH_BITS - WEIGHTED_BITS);
  }

  /** The sum of the rows' outer products, over 2^16. */
  static WideReals information(Tensor weighted) {
    return WideReals.of(
        WideReals.truncate(
            weighted.t().matmul(weighted), 2 * (WEIGHTED_BITS + LENGTH_BITS) - WideReals.BITS));
  }

  /** The sum of the rows times their residuals, over 2^16. */
  WideReals score(WideReals residuals) {
    return columns.t().matmul(residuals.shiftRight(LENGTH_BITS)).shiftRight(LENGTH_BITS);
  }
}
