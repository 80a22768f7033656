package io.crypten4j.core.spi.words.kernels.products;

import java.util.Arrays;

/**
 * Multiplies words that hold doubles. Each sum runs through the depth in order, so vectorising
 * across the columns, which is all that the JIT may do, changes no bit.
 */
public final class RealMultiplier implements Multiplier {
  private static final ThreadLocal<double[][]> ROWS =
      ThreadLocal.withInitial(() -> new double[Block.MAX_DEPTH + 1][Block.MAX_COLUMNS]);

  @Override
  public void add(Block block, long[] left, long[] right, long[] out) {
    double[][] rows = ROWS.get();
    double[] sums = rows[Block.MAX_DEPTH];
    int columns = block.columns;
    int[] steps = block.leftSteps;
    for (int k = 0; k < block.depth; k++) {
      gather(right, block.rightSteps[k], block.rightColumns, rows[k], columns);
    }
    for (int i = 0; i < block.rows; i++) {
      int row = block.leftRows[i];
      Arrays.fill(sums, 0, columns, 0);
      int k = 0;
      for (; k + 2 <= block.depth; k += 2) {
        double even = Double.longBitsToDouble(left[row + steps[k]]);
        double odd = Double.longBitsToDouble(left[row + steps[k + 1]]);
        addTwoMultiples(sums, even, rows[k], odd, rows[k + 1], columns);
      }
      if (k < block.depth) {
        addMultiple(sums, Double.longBitsToDouble(left[row + steps[k]]), rows[k], columns);
      }
      scatter(sums, out, block.outRows[i], block.outColumns, columns);
    }
  }

  private static void gather(long[] words, int base, int[] offsets, double[] row, int count) {
    for (int j = 0; j < count; j++) {
      row[j] = Double.longBitsToDouble(words[base + offsets[j]]);
    }
  }

  private static void scatter(double[] sums, long[] out, int base, int[] offsets, int count) {
    for (int j = 0; j < count; j++) {
      int at = base + offsets[j];
      // Not the raw bits: those of a NaN differ between CPUs.
      out[at] = Double.doubleToLongBits(Double.longBitsToDouble(out[at]) + sums[j]);
    }
  }

  private static void addTwoMultiples(
      double[] sums, double even, double[] evenRow, double odd, double[] oddRow, int count) {
    for (int j = 0; j < count; j++) {
      sums[j] = sums[j] + even * evenRow[j] + odd * oddRow[j];
    }
  }

  private static void addMultiple(double[] sums, double factor, double[] row, int count) {
    for (int j = 0; j < count; j++) {
      sums[j] += factor * row[j];
    }
  }
}
