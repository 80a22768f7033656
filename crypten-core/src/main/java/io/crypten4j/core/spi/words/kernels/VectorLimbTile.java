package io.crypten4j.core.spi.words.kernels;

import io.crypten4j.core.spi.words.kernels.products.Block;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The tile for AVX2, which cannot multiply 64-bit lanes. Each word is {@code low + 2^32 high} with
 * signed 32-bit limbs, so a product is {@code low low' + 2^32 (low high' + high low')}.
 *
 * <p>The cross terms matter only modulo 2^32, and are summed in ints. The sum of the low products
 * is needed whole, so it is taken twice: in ints, for its last 32 bits, and in doubles, for the
 * rest. That is exact. At most 256 products of at most 2^62 stay within 2^70, so each addition errs
 * by at most 2^17 and all by 2^25, far less than the 2^31 that the ints can correct.
 *
 * <p>The ints use Winograd's inner product, as {@link VectorWinogradTile} does.
 */
final class VectorLimbTile extends VectorTile {
  private static final VectorSpecies<Integer> INTS = SPECIES.withLanes(int.class);
  private static final VectorSpecies<Double> DOUBLES = SPECIES.withLanes(double.class);

  /** A vector of ints spans a strip of two panels. */
  private static final int STRIP = 2 * LANES;

  /** Added to a double below 2^51, this leaves the nearest integer in the last bits. */
  private static final double ROUNDER = 0x1.8p52;

  // A step of a strip is its low limbs and then its high ones; a step of a row, the same.
  private final int[] rightLimbs = new int[2 * Block.MAX_DEPTH * Block.MAX_COLUMNS];
  private final double[] rightReals = new double[Block.MAX_DEPTH * Block.MAX_COLUMNS];
  private final int[] leftLimbs = new int[2 * ROWS * LEFT_STRIDE];
  private final double[] leftReals = new double[ROWS * LEFT_STRIDE];
  private final int[] columnTerms = new int[2 * Block.MAX_COLUMNS];
  private final int[] rowTerms = new int[2 * ROWS];
  private final int[] lows = new int[ROWS * SUMS_STRIDE];
  private final int[] crosses = new int[ROWS * SUMS_STRIDE];
  private final double[] estimates = new double[ROWS * SUMS_STRIDE];

  @Override
  public int width() {
    return STRIP;
  }

  private static int high(long word) {
    return (int) ((word + (1L << 31)) >> 32);
  }

  @Override
  void prepare(long[] right, int panels, int depth) {
    for (int panel = 0; panel < panels; panel++) {
      splitPanel(right, panelStart(panel, depth), depth, panel / 2 * STRIP * depth, panel % 2);
    }
    for (int column = 0; column < panels * LANES; column += STRIP) {
      sumColumnTerms(column, depth);
    }
  }

  private void splitPanel(long[] right, int from, int depth, int start, int half) {
    int limbs = 2 * start + half * LANES;
    int reals = start + half * LANES;
    for (int k = 0; k < depth; k++) {
      for (int lane = 0; lane < LANES; lane++) {
        long word = right[from + k * LANES + lane];
        rightLimbs[limbs + k * 2 * STRIP + lane] = (int) word;
        rightLimbs[limbs + k * 2 * STRIP + STRIP + lane] = high(word);
        rightReals[reals + k * STRIP + lane] = (int) word;
      }
    }
  }

  private void sumColumnTerms(int column, int depth) {
    int start = 2 * column * depth;
    IntVector low = IntVector.zero(INTS);
    IntVector cross = low;
    for (int k = 0; k < depth; k += 2) {
      int at = start + k * 2 * STRIP;
      IntVector evenLow = IntVector.fromArray(INTS, rightLimbs, at);
      IntVector oddLow = IntVector.fromArray(INTS, rightLimbs, at + 2 * STRIP);
      low = evenLow.mul(oddLow).add(low);
      cross = evenLow.mul(IntVector.fromArray(INTS, rightLimbs, at + 3 * STRIP)).add(cross);
      cross = oddLow.mul(IntVector.fromArray(INTS, rightLimbs, at + STRIP)).add(cross);
    }
    IntVector.zero(INTS).sub(low).intoArray(columnTerms, 2 * column);
    IntVector.zero(INTS).sub(cross).intoArray(columnTerms, 2 * column + STRIP);
  }

  @Override
  void multiply(long[] left, long[] right, int panels, int depth, long[] sums) {
    int columns = panels * LANES;
    for (int row = 0; row < ROWS; row++) {
      splitRow(left, row, depth);
    }
    for (int column = 0; column < columns; column += STRIP) {
      estimate(column, depth);
      for (int row = 0; row < ROWS; row += 2) {
        sumLimbs(row, column, depth);
      }
    }
    for (int row = 0; row < ROWS; row++) {
      join(row * SUMS_STRIDE, row * SUMS_STRIDE + columns, sums);
    }
  }

  private void splitRow(long[] left, int row, int depth) {
    int low = 0;
    int cross = 0;
    for (int k = row * LEFT_STRIDE; k < row * LEFT_STRIDE + depth; k += 2) {
      int evenLow = (int) left[k];
      int evenHigh = high(left[k]);
      int oddLow = (int) left[k + 1];
      int oddHigh = high(left[k + 1]);
      leftLimbs[2 * k] = evenLow;
      leftLimbs[2 * k + 1] = evenHigh;
      leftLimbs[2 * k + 2] = oddLow;
      leftLimbs[2 * k + 3] = oddHigh;
      leftReals[k] = evenLow;
      leftReals[k + 1] = oddLow;
      low -= evenLow * oddLow;
      cross -= evenLow * oddHigh + evenHigh * oddLow;
    }
    rowTerms[2 * row] = low;
    rowTerms[2 * row + 1] = cross;
  }

  private void estimate(int column, int depth) {
    double[] a = leftReals;
    double[] b = rightReals;
    int start = column * depth;
    DoubleVector first0 = DoubleVector.zero(DOUBLES);
    DoubleVector first1 = first0;
    DoubleVector first2 = first0;
    DoubleVector first3 = first0;
    DoubleVector second0 = first0;
    DoubleVector second1 = first0;
    DoubleVector second2 = first0;
    DoubleVector second3 = first0;
    for (int k = 0; k < depth; k++) {
      DoubleVector first = DoubleVector.fromArray(DOUBLES, b, start + k * STRIP);
      DoubleVector second = DoubleVector.fromArray(DOUBLES, b, start + k * STRIP + LANES);
      DoubleVector factor = DoubleVector.broadcast(DOUBLES, a[k]);
      first0 = first.fma(factor, first0);
      second0 = second.fma(factor, second0);
      factor = DoubleVector.broadcast(DOUBLES, a[k + LEFT_STRIDE]);
      first1 = first.fma(factor, first1);
      second1 = second.fma(factor, second1);
      factor = DoubleVector.broadcast(DOUBLES, a[k + 2 * LEFT_STRIDE]);
      first2 = first.fma(factor, first2);
      second2 = second.fma(factor, second2);
      factor = DoubleVector.broadcast(DOUBLES, a[k + 3 * LEFT_STRIDE]);
      first3 = first.fma(factor, first3);
      second3 = second.fma(factor, second3);
    }
    putEstimate(first0, column);
    putEstimate(first1, column + SUMS_STRIDE);
    putEstimate(first2, column + 2 * SUMS_STRIDE);
    putEstimate(first3, column + 3 * SUMS_STRIDE);
    putEstimate(second0, column + LANES);
    putEstimate(second1, column + LANES + SUMS_STRIDE);
    putEstimate(second2, column + LANES + 2 * SUMS_STRIDE);
    putEstimate(second3, column + LANES + 3 * SUMS_STRIDE);
  }

  private void putEstimate(DoubleVector sum, int at) {
    DoubleVector.zero(DOUBLES).add(sum).intoArray(estimates, at);
  }

  /** Takes two rows, which is all that sixteen registers can hold. */
  private void sumLimbs(int row, int column, int depth) {
    int[] a = leftLimbs;
    int[] b = rightLimbs;
    int start = 2 * column * depth;
    int upper = 2 * row * LEFT_STRIDE;
    int lower = upper + 2 * LEFT_STRIDE;
    IntVector low0 = IntVector.zero(INTS);
    IntVector cross0 = low0;
    IntVector low1 = low0;
    IntVector cross1 = low0;
    for (int k = 0; k < 2 * depth; k += 4) {
      IntVector evenLow = IntVector.fromArray(INTS, b, start + k * STRIP);
      IntVector evenHigh = IntVector.fromArray(INTS, b, start + k * STRIP + STRIP);
      IntVector oddLow = IntVector.fromArray(INTS, b, start + k * STRIP + 2 * STRIP);
      IntVector oddHigh = IntVector.fromArray(INTS, b, start + k * STRIP + 3 * STRIP);
      IntVector x = oddLow.add(a[upper + k]);
      IntVector y = evenLow.add(a[upper + k + 2]);
      low0 = x.mul(y).add(low0);
      cross0 = x.mul(evenHigh.add(a[upper + k + 3])).add(cross0);
      cross0 = y.mul(oddHigh.add(a[upper + k + 1])).add(cross0);
      x = oddLow.add(a[lower + k]);
      y = evenLow.add(a[lower + k + 2]);
      low1 = x.mul(y).add(low1);
      cross1 = x.mul(evenHigh.add(a[lower + k + 3])).add(cross1);
      cross1 = y.mul(oddHigh.add(a[lower + k + 1])).add(cross1);
    }
    int at = row * SUMS_STRIDE + column;
    IntVector lowTerms = IntVector.fromArray(INTS, columnTerms, 2 * column);
    IntVector crossTerms = IntVector.fromArray(INTS, columnTerms, 2 * column + STRIP);
    lowTerms.add(rowTerms[2 * row]).add(low0).intoArray(lows, at);
    crossTerms.add(rowTerms[2 * row + 1]).add(cross0).intoArray(crosses, at);
    lowTerms.add(rowTerms[2 * row + 2]).add(low1).intoArray(lows, at + SUMS_STRIDE);
    crossTerms.add(rowTerms[2 * row + 3]).add(cross1).intoArray(crosses, at + SUMS_STRIDE);
  }

  private void join(int from, int to, long[] sums) {
    for (int at = from; at < to; at++) {
      // The estimate to the nearest 2^24; the shift drops the rounder's own bits.
      long near = Double.doubleToRawLongBits(estimates[at] * 0x1p-24 + ROUNDER) << 24;
      int error = lows[at] - (int) near;
      sums[at] = near + error + ((long) crosses[at] << 32);
    }
  }
}
