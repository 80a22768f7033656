package io.crypten4j.core.spi.words.kernels;

import static io.crypten4j.core.spi.words.ring.Counts.ceilDiv;

import java.util.Arrays;

/**
 * Multiplies the lowest bits of one factor by the words of the other, by the method of Four
 * Russians: the bits of a few steps form a digit, which looks up the sum of those steps' words.
 */
final class LowBitMultiplier implements Multiplier {
  private static final int LEAST_BITS = 4;
  private static final int MOST_BITS = 7;
  private static final int STRIP = SubsetSums.WIDTH;

  // In cycles, on AVX2.
  private static final double LOOK_UP_COST = 6;
  private static final double ENTRY_COST = 8;
  private static final double MOVE_COST = 1.5;

  private static final ThreadLocal<Buffers> BUFFERS = ThreadLocal.withInitial(Buffers::new);

  private static final class Buffers {
    final long[] table = new long[SubsetSums.ENTRIES * STRIP];
    final char[] entries = new char[Block.MAX_ROWS * Block.MAX_DEPTH / LEAST_BITS];
    final long[] sums = new long[STRIP];
  }

  private final boolean ofLeft;
  private final int bits;
  private final SubsetSums subsets;

  LowBitMultiplier(Product product, boolean ofLeft, SubsetSums subsets) {
    this.ofLeft = ofLeft;
    this.bits = digitBits(ofLeft ? product.rows() : product.columns());
    this.subsets = subsets;
  }

  /** The cycles that a product takes whose left factor gives the bits. */
  static double cost(long rows, long depth, long columns) {
    int bits = digitBits(rows);
    double bands = Math.ceil((double) rows / Block.MAX_ROWS);
    double moved =
        (double) rows * depth * Math.ceil((double) columns / Block.MAX_COLUMNS)
            + bands * depth * columns
            + (double) rows * columns * Math.ceil((double) depth / depthLimit(bits));
    double digits = Math.ceil((double) depth / bits) * Math.ceil((double) columns / STRIP);
    return digits * (rows * LOOK_UP_COST + bands * (1 << bits) * ENTRY_COST) + moved * MOVE_COST;
  }

  /** Wider digits need fewer look-ups and larger tables. */
  private static int digitBits(long rows) {
    double lookUps = Math.min(rows, Block.MAX_ROWS) * LOOK_UP_COST;
    int bits = LEAST_BITS;
    while (bits < MOST_BITS && lookUps > (bits - 1) * (1 << bits) * ENTRY_COST) {
      bits++;
    }
    return bits;
  }

  private static int depthLimit(int bits) {
    return Math.min(Block.MAX_DEPTH, (SubsetSums.ENTRIES >> bits) * bits);
  }

  @Override
  public int depthLimit() {
    return depthLimit(bits);
  }

  @Override
  public Product orient(Product product) {
    return ofLeft ? product : product.transposed();
  }

  @Override
  public void add(Block block, long[] left, long[] right, long[] out) {
    Buffers buffers = BUFFERS.get();
    int digits = ceilDiv(block.depth, bits);
    for (int i = 0; i < block.rows; i++) {
      readDigits(block, left, block.leftRows[i], buffers.entries, i * digits);
    }
    for (int j = 0; j < block.columns; j += STRIP) {
      int width = Math.min(STRIP, block.columns - j);
      for (int digit = 0; digit < digits; digit++) {
        tabulate(block, right, digit, j, width, buffers.table);
      }
      for (int i = 0; i < block.rows; i++) {
        subsets.sum(buffers.table, buffers.entries, i * digits, digits, buffers.sums);
        scatter(buffers.sums, out, block.outRows[i], block.outColumns, j, width);
      }
    }
  }

  /** Writes where in the table each digit of a row finds its sums. */
  private void readDigits(Block block, long[] left, int row, char[] entries, int at) {
    int[] steps = block.leftSteps;
    int perWord = Long.SIZE / bits * bits;
    int digit = 0;
    for (int from = 0; from < block.depth; from += perWord) {
      int count = Math.min(perWord, block.depth - from);
      long word = 0;
      for (int k = from + count - 1; k >= from; k--) {
        word = 2 * word + (left[row + steps[k]] & 1);
      }
      for (int k = 0; k < count; k += bits) {
        int value = (int) (word >>> k) & ((1 << bits) - 1);
        entries[at + digit] = (char) (((digit << bits) + value) * STRIP);
        digit++;
      }
    }
  }

  private void tabulate(Block block, long[] right, int digit, int column, int width, long[] table) {
    int start = (digit << bits) * STRIP;
    Arrays.fill(table, start, start + STRIP, 0);
    for (int bit = 0; bit < Math.min(bits, block.depth - digit * bits); bit++) {
      int step = block.rightSteps[digit * bits + bit];
      int at = start + (STRIP << bit);
      for (int j = 0; j < width; j++) {
        table[at + j] = right[step + block.rightColumns[column + j]];
      }
      subsets.extend(table, start, at);
    }
  }

  private static void scatter(long[] sums, long[] out, int row, int[] columns, int from, int n) {
    for (int j = 0; j < n; j++) {
      out[row + columns[from + j]] += sums[j];
    }
  }
}
