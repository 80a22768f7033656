package io.crypten4j.core.spi.words.kernels.products;

import java.util.Arrays;

/**
 * Multiplies the lowest bits of one factor by the words of the other, by the method of Four
 * Russians: the bits of a few steps form a digit, which looks up the sum of those steps' rows.
 */
public final class LowBitMultiplier implements Multiplier {
  private static final int LEAST_BITS = 3;
  private static final int MOST_BITS = 6;

  /** The digits that are looked up in one pass over the sums. */
  private static final int TABLES = 4;

  /** The tables of so many columns fill half of a small second-level cache. */
  private static final int STRIP = 128;

  // In cycles: for a word that is looked up, tabulated or moved, and for starting a row, in words.
  private static final double LOOK_UP_COST = 0.6;
  private static final double ENTRY_COST = 0.9;
  private static final double MOVE_COST = 2;
  private static final int ROW_START = 24;

  private static final ThreadLocal<Buffers> BUFFERS = ThreadLocal.withInitial(Buffers::new);

  private static final class Buffers {
    final long[][][] tables = new long[TABLES][1 << MOST_BITS][STRIP];
    final long[][] sums = new long[Block.MAX_ROWS][STRIP];
    final int[][] digits = new int[Block.MAX_DEPTH / (TABLES * LEAST_BITS) + 1][Block.MAX_ROWS];
    final int[] columns = new int[STRIP];
  }

  private final boolean ofLeft;
  private final int bits;

  public LowBitMultiplier(Product product, boolean ofLeft) {
    this.ofLeft = ofLeft;
    this.bits = digitBits(ofLeft ? product.rows() : product.columns());
  }

  /** About how many cycles a product takes whose left factor gives the bits. */
  public static double cost(double rows, double depth, double columns) {
    int bits = digitBits(rows);
    double bands = Math.ceil(rows / Block.MAX_ROWS);
    double moved =
        rows * depth * Math.ceil(columns / Block.MAX_COLUMNS)
            + bands * depth * columns
            + rows * columns * Math.ceil(depth / Block.MAX_DEPTH);
    double digits = TABLES * Math.ceil(depth / (TABLES * bits));
    double words = digits * (columns + ROW_START * Math.ceil(columns / STRIP));
    return words * (rows * LOOK_UP_COST + bands * (1 << bits) * ENTRY_COST) + moved * MOVE_COST;
  }

  /** Wider digits need fewer look-ups and larger tables. */
  private static int digitBits(double rows) {
    double lookUps = Math.min(rows, Block.MAX_ROWS) * LOOK_UP_COST;
    int bits = LEAST_BITS;
    while (bits < MOST_BITS && lookUps > (bits - 1) * (1 << bits) * ENTRY_COST) {
      bits++;
    }
    return bits;
  }

  @Override
  public Product orient(Product product) {
    return ofLeft ? product : product.transposed();
  }

  @Override
  public void add(Block block, long[] left, long[] right, long[] out) {
    Buffers buffers = BUFFERS.get();
    for (int k = 0, pass = 0; k < block.depth; k += TABLES * bits, pass++) {
      readDigits(block, left, k, Math.min(block.depth, k + TABLES * bits), buffers.digits[pass]);
    }
    int strip = BlockedKernel.evenPart(block.columns, STRIP, 1);
    for (int j = 0; j < block.columns; j += strip) {
      int width = Math.min(strip, block.columns - j);
      for (int i = 0; i < block.rows; i++) {
        Arrays.fill(buffers.sums[i], 0, width, 0);
      }
      System.arraycopy(block.rightColumns, j, buffers.columns, 0, width);
      for (int k = 0, pass = 0; k < block.depth; k += TABLES * bits, pass++) {
        for (int table = 0; table < TABLES; table++) {
          tabulate(block, right, k + table * bits, buffers.columns, width, buffers.tables[table]);
        }
        lookUp(buffers.tables, buffers.digits[pass], buffers.sums, block.rows, width);
      }
      System.arraycopy(block.outColumns, j, buffers.columns, 0, width);
      for (int i = 0; i < block.rows; i++) {
        WordRows.scatter(buffers.sums[i], out, block.outRows[i], buffers.columns, width);
      }
    }
  }

  /** Packs each row's digits for one pass into an int. */
  private static void readDigits(Block block, long[] left, int from, int to, int[] digits) {
    for (int i = 0; i < block.rows; i += 4) {
      // Four rows at a time share the steps' offsets. Past the end, the last row stands in.
      int row0 = block.leftRows[i];
      int row1 = block.leftRows[Math.min(i + 1, block.rows - 1)];
      int row2 = block.leftRows[Math.min(i + 2, block.rows - 1)];
      int row3 = block.leftRows[Math.min(i + 3, block.rows - 1)];
      int packed0 = 0;
      int packed1 = 0;
      int packed2 = 0;
      int packed3 = 0;
      for (int k = to - 1; k >= from; k--) {
        int step = block.leftSteps[k];
        packed0 = 2 * packed0 + ((int) left[row0 + step] & 1);
        packed1 = 2 * packed1 + ((int) left[row1 + step] & 1);
        packed2 = 2 * packed2 + ((int) left[row2 + step] & 1);
        packed3 = 2 * packed3 + ((int) left[row3 + step] & 1);
      }
      digits[i] = packed0;
      digits[i + 1] = packed1;
      digits[i + 2] = packed2;
      digits[i + 3] = packed3;
    }
  }

  /** Entry 0 is never written, and so stays zero. */
  private void tabulate(
      Block block, long[] right, int first, int[] columns, int width, long[][] table) {
    for (int bit = 0; bit < Math.min(bits, block.depth - first); bit++) {
      int half = 1 << bit;
      WordRows.gather(right, block.rightSteps[first + bit], columns, table[half], width);
      for (int entry = 1; entry < half; entry++) {
        WordRows.sum(table[entry], table[half], table[half + entry], width);
      }
    }
  }

  private void lookUp(long[][][] tables, int[] digits, long[][] sums, int rows, int width) {
    int mask = (1 << bits) - 1;
    for (int i = 0; i < rows; i++) {
      WordRows.addFour(
          tables[0][digits[i] & mask],
          tables[1][(digits[i] >>> bits) & mask],
          tables[2][(digits[i] >>> (2 * bits)) & mask],
          tables[3][digits[i] >>> (3 * bits)],
          sums[i],
          width);
    }
  }
}
