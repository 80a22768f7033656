package io.crypten4j.core.spi.words.kernels;

import io.crypten4j.core.spi.words.kernels.products.Block;
import jdk.incubator.vector.LongVector;

/**
 * The tile for CPUs on which multiplying 64-bit lanes costs several times as much as adding them.
 * It uses Winograd's inner product, as {@code ScalarMultiplier} explains.
 */
final class VectorWinogradTile extends VectorTile {
  private final long[] rowTerms = new long[ROWS];
  private final long[] columnTerms = new long[Block.MAX_COLUMNS];

  @Override
  void prepare(long[] right, int panels, int depth) {
    for (int panel = 0; panel < panels; panel++) {
      sumColumnTerms(right, panelStart(panel, depth), depth, panel * LANES);
    }
  }

  private void sumColumnTerms(long[] b, int start, int depth, int column) {
    LongVector terms = LongVector.zero(SPECIES);
    for (int k = 0; k < depth; k += 2) {
      LongVector even = LongVector.fromArray(SPECIES, b, start + k * LANES);
      terms = even.mul(LongVector.fromArray(SPECIES, b, start + k * LANES + LANES)).add(terms);
    }
    LongVector.zero(SPECIES).sub(terms).intoArray(columnTerms, column);
  }

  @Override
  void multiply(long[] left, long[] right, int panels, int depth, long[] sums) {
    for (int row = 0; row < ROWS; row++) {
      rowTerms[row] = rowTerm(left, row * LEFT_STRIDE, depth);
    }
    for (int panel = 0; panel < panels; panel++) {
      onePanel(left, right, panelStart(panel, depth), depth, sums, panel * LANES);
    }
  }

  private static long rowTerm(long[] a, int start, int depth) {
    long term = 0;
    for (int k = 0; k < depth; k += 2) {
      term += a[start + k] * a[start + k + 1];
    }
    return -term;
  }

  private void onePanel(long[] a, long[] b, int start, int depth, long[] sums, int column) {
    LongVector terms = LongVector.fromArray(SPECIES, columnTerms, column);
    LongVector sum0 = terms.add(rowTerms[0]);
    LongVector sum1 = terms.add(rowTerms[1]);
    LongVector sum2 = terms.add(rowTerms[2]);
    LongVector sum3 = terms.add(rowTerms[3]);
    for (int k = 0; k < depth; k += 2) {
      LongVector even = LongVector.fromArray(SPECIES, b, start + k * LANES);
      LongVector odd = LongVector.fromArray(SPECIES, b, start + k * LANES + LANES);
      sum0 = odd.add(a[k]).mul(even.add(a[k + 1])).add(sum0);
      sum1 = odd.add(a[k + LEFT_STRIDE]).mul(even.add(a[k + LEFT_STRIDE + 1])).add(sum1);
      sum2 = odd.add(a[k + 2 * LEFT_STRIDE]).mul(even.add(a[k + 2 * LEFT_STRIDE + 1])).add(sum2);
      sum3 = odd.add(a[k + 3 * LEFT_STRIDE]).mul(even.add(a[k + 3 * LEFT_STRIDE + 1])).add(sum3);
    }
    put(sum0, sums, column);
    put(sum1, sums, column + SUMS_STRIDE);
    put(sum2, sums, column + 2 * SUMS_STRIDE);
    put(sum3, sums, column + 3 * SUMS_STRIDE);
  }
}
