package io.crypten4j.core.spi.words.kernels.products;

import java.util.Arrays;

/**
 * Multiplies in ordinary registers, with a few short loops that the JIT compiles early. It uses
 * Winograd's inner product, which needs one multiplication for two steps: {@code a0 b0 + a1 b1 =
 * (a0 + b1)(a1 + b0) - a0 a1 - b0 b1}. The last two terms are summed once a row and once a column.
 *
 * <p>A panel holds the differences between neighbouring columns, so each bracket is kept up to date
 * by one instruction.
 */
final class ScalarMultiplier implements Multiplier {
  /** The steps in a panel of the right operand. Their factors just fit the registers. */
  private static final int STEPS = 6;

  /** The distance between a panel's steps. The spare words spread them over the cache's sets. */
  private static final int PITCH = Block.MAX_COLUMNS + 8;

  /** The rows that use a panel while it is in the first-level cache. */
  private static final int BAND = 8;

  // What a word costs, in cycles: as a factor, and when moved along or across memory.
  private static final int FACTOR_COST = 4;
  private static final int ALONG_COST = 2;
  private static final int ACROSS_COST = 5;

  private static final Multiplier INSTANCE = new ScalarMultiplier();
  private static final ThreadLocal<Buffers> BUFFERS = ThreadLocal.withInitial(Buffers::new);

  private static final class Buffers {
    final long[][] panels = new long[Block.MAX_DEPTH / STEPS + 1][STEPS * PITCH];
    final long[] lastStep = new long[Block.MAX_COLUMNS];
    final long[][] sums = new long[BAND][Block.MAX_COLUMNS];
    final long[] columnTerms = new long[Block.MAX_COLUMNS];
    final long[][] factors = new long[BAND][Block.MAX_DEPTH];
    final long[] rowTerms = new long[BAND];
  }

  private ScalarMultiplier() {}

  static Multiplier orDirect(Product product) {
    return product.isTiny() || product.isThin() ? DirectMultiplier.of(product) : INSTANCE;
  }

  @Override
  public Product orient(Product product) {
    Product transposed = product.transposed();
    return overhead(transposed) < overhead(product) ? transposed : product;
  }

  private static double overhead(Product product) {
    double rows = product.rows();
    double depth = product.depth();
    double columns = product.columns();
    return rows * depth * Math.ceil(columns / Block.MAX_COLUMNS) * FACTOR_COST
        + depth * columns * Math.ceil(rows / Block.MAX_ROWS) * moveCost(product.b())
        + rows * columns * Math.ceil(depth / Block.MAX_DEPTH) * moveCost(product.out());
  }

  private static int moveCost(KernelOperand operand) {
    return operand.isRowMajor() ? ALONG_COST : ACROSS_COST;
  }

  // Each phase is a method of its own, so that a branch which is first taken late has only that
  // phase compiled again.
  @Override
  public void add(Block block, long[] left, long[] right, long[] out) {
    Buffers buffers = BUFFERS.get();
    packRight(block, right, buffers);
    for (int first = 0; first < block.rows; first += BAND) {
      int rows = Math.min(BAND, block.rows - first);
      loadBand(block, left, first, rows, buffers);
      int whole = block.depth / STEPS * STEPS;
      addPanels(buffers, rows, whole, block.columns);
      if (whole < block.depth) {
        addLastSteps(buffers, rows, whole, block.depth, block.columns);
      }
      storeBand(block, buffers, first, rows, out);
    }
  }

  private static void packRight(Block block, long[] right, Buffers buffers) {
    Arrays.fill(buffers.columnTerms, 0, block.columns, 0);
    for (int k = 0; k + 1 < block.depth; k += 2) {
      packPair(block, right, k, buffers.panels[k / STEPS], k % STEPS * PITCH, buffers.columnTerms);
    }
    int last = block.rightSteps[block.depth - 1];
    WordRows.gather(right, last, block.rightColumns, buffers.lastStep, block.columns);
  }

  private static void packPair(
      Block block, long[] right, int k, long[] panel, int at, long[] terms) {
    int evenStep = block.rightSteps[k];
    int oddStep = block.rightSteps[k + 1];
    int[] columns = block.rightColumns;
    long lastEven = 0;
    long lastOdd = 0;
    for (int j = 0; j < block.columns; j++) {
      long even = right[evenStep + columns[j]];
      long odd = right[oddStep + columns[j]];
      panel[at + j] = odd - lastOdd;
      panel[at + j + PITCH] = even - lastEven;
      lastEven = even;
      lastOdd = odd;
      terms[j] -= even * odd;
    }
  }

  private static void loadBand(Block block, long[] left, int first, int rows, Buffers buffers) {
    for (int i = 0; i < rows; i++) {
      long[] factors = buffers.factors[i];
      buffers.rowTerms[i] = loadRow(block, left, block.leftRows[first + i], factors);
      System.arraycopy(buffers.columnTerms, 0, buffers.sums[i], 0, block.columns);
    }
  }

  /** Returns the row's term. */
  private static long loadRow(Block block, long[] left, int row, long[] factors) {
    int[] steps = block.leftSteps;
    long term = 0;
    for (int k = 0; k < block.depth - 1; k += 2) {
      long even = left[row + steps[k]];
      long odd = left[row + steps[k + 1]];
      factors[k] = even;
      factors[k + 1] = odd;
      term += even * odd;
    }
    factors[block.depth - 1] = left[row + steps[block.depth - 1]];
    return term;
  }

  private static void addPanels(Buffers buffers, int rows, int depth, int columns) {
    for (int k = 0; k < depth; k += STEPS) {
      long[] panel = buffers.panels[k / STEPS];
      for (int i = 0; i < rows; i++) {
        addSixSteps(buffers.sums[i], buffers.factors[i], k, panel, columns);
      }
    }
  }

  /** The steps that do not fill a panel. */
  private static void addLastSteps(Buffers buffers, int rows, int first, int depth, int columns) {
    long[] panel = buffers.panels[first / STEPS];
    for (int i = 0; i < rows; i++) {
      int k = first;
      for (; k + 1 < depth; k += 2) {
        addTwoSteps(buffers.sums[i], buffers.factors[i], k, panel, (k - first) * PITCH, columns);
      }
      if (k < depth) {
        addStep(buffers.sums[i], buffers.factors[i][k], buffers.lastStep, columns);
      }
    }
  }

  private static void addSixSteps(long[] sums, long[] factors, int k, long[] panel, int columns) {
    long a0 = factors[k];
    long a1 = factors[k + 1];
    long a2 = factors[k + 2];
    long a3 = factors[k + 3];
    long a4 = factors[k + 4];
    long a5 = factors[k + 5];
    for (int j = 0; j < columns; j++) {
      a0 += panel[j];
      a1 += panel[j + PITCH];
      a2 += panel[j + 2 * PITCH];
      a3 += panel[j + 3 * PITCH];
      a4 += panel[j + 4 * PITCH];
      a5 += panel[j + 5 * PITCH];
      sums[j] += a0 * a1 + a2 * a3 + a4 * a5;
    }
  }

  private static void addTwoSteps(
      long[] sums, long[] factors, int k, long[] panel, int at, int columns) {
    long a0 = factors[k];
    long a1 = factors[k + 1];
    for (int j = 0; j < columns; j++) {
      a0 += panel[at + j];
      a1 += panel[at + j + PITCH];
      sums[j] += a0 * a1;
    }
  }

  private static void addStep(long[] sums, long factor, long[] step, int columns) {
    for (int j = 0; j < columns; j++) {
      sums[j] += factor * step[j];
    }
  }

  private static void storeBand(Block block, Buffers buffers, int first, int rows, long[] out) {
    for (int i = 0; i < rows; i++) {
      store(block, buffers.sums[i], buffers.rowTerms[i], out, block.outRows[first + i]);
    }
  }

  private static void store(Block block, long[] sums, long rowTerm, long[] out, int row) {
    int[] columns = block.outColumns;
    for (int j = 0; j < block.columns; j++) {
      out[row + columns[j]] += sums[j] - rowTerm;
    }
  }
}
