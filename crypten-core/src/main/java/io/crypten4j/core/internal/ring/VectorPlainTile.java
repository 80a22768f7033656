package io.crypten4j.core.internal.ring;

import jdk.incubator.vector.LongVector;

/** The tile for CPUs that multiply 64-bit lanes about as fast as they add them. */
final class VectorPlainTile extends VectorTile {
  @Override
  void prepare(long[] right, int panels, int depth) {}

  @Override
  void multiply(long[] left, long[] right, int panels, int depth, long[] sums) {
    int length = panelStart(1, depth);
    int panel = 0;
    for (; panel + 2 <= panels; panel += 2) {
      twoPanels(left, right, panel * length, (panel + 1) * length, depth, sums, panel * LANES);
    }
    if (panel < panels) {
      onePanel(left, right, panel * length, depth, sums, panel * LANES);
    }
  }

  private static void twoPanels(
      long[] a, long[] b, int first, int second, int depth, long[] sums, int column) {
    LongVector low0 = LongVector.zero(SPECIES);
    LongVector low1 = low0;
    LongVector low2 = low0;
    LongVector low3 = low0;
    LongVector high0 = low0;
    LongVector high1 = low0;
    LongVector high2 = low0;
    LongVector high3 = low0;
    for (int k = 0; k < depth; k++) {
      LongVector low = LongVector.fromArray(SPECIES, b, first + k * LANES);
      LongVector high = LongVector.fromArray(SPECIES, b, second + k * LANES);
      LongVector factor = LongVector.broadcast(SPECIES, a[k]);
      low0 = low0.add(low.mul(factor));
      high0 = high0.add(high.mul(factor));
      factor = LongVector.broadcast(SPECIES, a[k + LEFT_STRIDE]);
      low1 = low1.add(low.mul(factor));
      high1 = high1.add(high.mul(factor));
      factor = LongVector.broadcast(SPECIES, a[k + 2 * LEFT_STRIDE]);
      low2 = low2.add(low.mul(factor));
      high2 = high2.add(high.mul(factor));
      factor = LongVector.broadcast(SPECIES, a[k + 3 * LEFT_STRIDE]);
      low3 = low3.add(low.mul(factor));
      high3 = high3.add(high.mul(factor));
    }
    low0.intoArray(sums, column);
    low1.intoArray(sums, column + SUMS_STRIDE);
    low2.intoArray(sums, column + 2 * SUMS_STRIDE);
    low3.intoArray(sums, column + 3 * SUMS_STRIDE);
    high0.intoArray(sums, column + LANES);
    high1.intoArray(sums, column + LANES + SUMS_STRIDE);
    high2.intoArray(sums, column + LANES + 2 * SUMS_STRIDE);
    high3.intoArray(sums, column + LANES + 3 * SUMS_STRIDE);
  }

  private static void onePanel(long[] a, long[] b, int start, int depth, long[] sums, int column) {
    LongVector sum0 = LongVector.zero(SPECIES);
    LongVector sum1 = sum0;
    LongVector sum2 = sum0;
    LongVector sum3 = sum0;
    for (int k = 0; k < depth; k++) {
      LongVector words = LongVector.fromArray(SPECIES, b, start + k * LANES);
      sum0 = sum0.add(words.mul(a[k]));
      sum1 = sum1.add(words.mul(a[k + LEFT_STRIDE]));
      sum2 = sum2.add(words.mul(a[k + 2 * LEFT_STRIDE]));
      sum3 = sum3.add(words.mul(a[k + 3 * LEFT_STRIDE]));
    }
    sum0.intoArray(sums, column);
    sum1.intoArray(sums, column + SUMS_STRIDE);
    sum2.intoArray(sums, column + 2 * SUMS_STRIDE);
    sum3.intoArray(sums, column + 3 * SUMS_STRIDE);
  }
}
