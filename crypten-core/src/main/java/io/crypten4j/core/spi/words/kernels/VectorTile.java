package io.crypten4j.core.spi.words.kernels;

import io.crypten4j.core.spi.words.kernels.products.Block;
import io.crypten4j.core.spi.words.kernels.products.Tile;
import java.util.Arrays;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Moves words between a block and the buffers that the arithmetic of a subclass works on.
 *
 * <p>The right operand becomes panels of {@link #LANES} columns, stored step by step. The depth is
 * made even with a step of zeros. Rows and columns past the block's end hold leftovers, whose sums
 * are never stored. Every vector loop is a small method of its own, so that it is compiled early.
 *
 * <p>No method is called on a vector that a loop carries. The JIT does not know its class, and
 * unless it happens to have profiled that call, it allocates the vector on every turn.
 */
abstract class VectorTile implements Tile {
  static final VectorSpecies<Long> SPECIES = LongVector.SPECIES_PREFERRED;
  static final int LANES = SPECIES.length();
  static final int LEFT_STRIDE = Block.MAX_DEPTH;
  static final int SUMS_STRIDE = Block.MAX_COLUMNS;

  /** Steps packed across all columns before the next, so that reads follow the rows in memory. */
  private static final int PACKED_STEPS = 16;

  private final long[] leftRows = new long[ROWS * LEFT_STRIDE];
  private final long[] rightPanels = new long[(Block.MAX_DEPTH + 1) * Block.MAX_COLUMNS];
  private final long[] sums = new long[ROWS * SUMS_STRIDE];
  private final boolean[] rightRuns = new boolean[Block.MAX_COLUMNS / LANES];
  private final boolean[] outRuns = new boolean[Block.MAX_COLUMNS / LANES];
  private boolean leftRun;
  private int panels;
  private int depth;

  /** Does whatever depends on the right operand alone. */
  abstract void prepare(long[] right, int panels, int depth);

  /** Overwrites {@code sums} with the product. */
  abstract void multiply(long[] left, long[] right, int panels, int depth, long[] sums);

  /** A spare step keeps the panels from all falling on the same cache sets. */
  static int panelStart(int panel, int depth) {
    return panel * (depth + 1) * LANES;
  }

  static void put(LongVector sum, long[] words, int at) {
    LongVector.zero(SPECIES).add(sum).intoArray(words, at);
  }

  @Override
  public int width() {
    return LANES;
  }

  @Override
  public final void packRight(Block block, long[] right) {
    depth = block.depth + (block.depth & 1);
    panels = (block.columns + LANES - 1) / LANES;
    leftRun = isRun(block.leftSteps, 0, block.depth);
    int[] columns = block.rightColumns;
    Arrays.fill(columns, block.columns, panels * LANES, columns[block.columns - 1]);
    for (int panel = 0; panel < panels; panel++) {
      int j = panel * LANES;
      rightRuns[panel] = isRun(columns, j, LANES);
      outRuns[panel] = j + LANES <= block.columns && isRun(block.outColumns, j, LANES);
      int last = panelStart(panel, depth) + (depth - 1) * LANES;
      Arrays.fill(rightPanels, last, last + LANES, 0);
    }
    int steps = isRun(block.rightSteps, 0, Math.min(2, block.depth)) ? depth : PACKED_STEPS;
    for (int from = 0; from < block.depth; from += steps) {
      packSteps(block, right, from, Math.min(block.depth, from + steps));
    }
    prepare(rightPanels, panels, depth);
  }

  private void packSteps(Block block, long[] right, int from, int to) {
    for (int panel = 0; panel < panels; panel++) {
      int j = panel * LANES;
      int start = panelStart(panel, depth);
      if (rightRuns[panel]) {
        copyRuns(right, block.rightColumns[j], block.rightSteps, from, to, start);
      } else {
        for (int lane = 0; lane < LANES; lane += 2) {
          copyTwoColumns(right, block, j + lane, from, to, start + lane);
        }
      }
    }
  }

  private void copyRuns(long[] right, int column, int[] steps, int from, int to, int start) {
    for (int k = from; k < to; k++) {
      LongVector.fromArray(SPECIES, right, column + steps[k])
          .intoArray(rightPanels, start + k * LANES);
    }
  }

  private void copyTwoColumns(long[] right, Block block, int j, int from, int to, int start) {
    int first = block.rightColumns[j];
    int second = block.rightColumns[j + 1];
    for (int k = from; k < to; k++) {
      int step = block.rightSteps[k];
      rightPanels[start + k * LANES] = right[first + step];
      rightPanels[start + k * LANES + 1] = right[second + step];
    }
  }

  @Override
  public final void addRows(Block block, int first, long[] left, long[] out) {
    int rows = Math.min(ROWS, block.rows - first);
    for (int row = 0; row < rows; row++) {
      packLeft(block, left, block.leftRows[first + row], row * LEFT_STRIDE);
    }
    multiply(leftRows, rightPanels, panels, depth, sums);
    for (int row = 0; row < rows; row++) {
      store(block, row * SUMS_STRIDE, out, block.outRows[first + row]);
    }
  }

  private void packLeft(Block block, long[] left, int row, int start) {
    leftRows[start + depth - 1] = 0;
    if (leftRun) {
      System.arraycopy(left, row + block.leftSteps[0], leftRows, start, block.depth);
    } else {
      for (int k = 0; k < block.depth; k++) {
        leftRows[start + k] = left[row + block.leftSteps[k]];
      }
    }
  }

  private void store(Block block, int start, long[] out, int target) {
    int[] columns = block.outColumns;
    for (int panel = 0; panel < panels; panel++) {
      int j = panel * LANES;
      if (outRuns[panel]) {
        addVector(sums, start + j, out, target + columns[j]);
      } else {
        for (int end = Math.min(block.columns, j + LANES); j < end; j++) {
          out[target + columns[j]] += sums[start + j];
        }
      }
    }
  }

  private static void addVector(long[] words, int from, long[] out, int to) {
    LongVector.fromArray(SPECIES, out, to)
        .add(LongVector.fromArray(SPECIES, words, from))
        .intoArray(out, to);
  }

  @Override
  public final void addUnpacked(Block block, long[] left, long[] right, long[] out) {
    for (int from = 0; from < block.depth; from += PACKED_STEPS) {
      int steps = Math.min(PACKED_STEPS, block.depth - from);
      for (int i = 0; i < block.rows; i++) {
        for (int k = 0; k < steps; k++) {
          leftRows[k] = left[block.leftRows[i] + block.leftSteps[from + k]];
        }
        addUnpackedRow(block, from, steps, right, out, block.outRows[i]);
      }
    }
  }

  private void addUnpackedRow(
      Block block, int from, int steps, long[] right, long[] out, int target) {
    int[] columns = block.rightColumns;
    int[] targets = block.outColumns;
    int j = 0;
    while (j < block.columns) {
      int last = j + LANES - 1;
      if (last < block.columns
          && columns[last] - columns[j] == LANES - 1
          && targets[last] - targets[j] == LANES - 1) {
        addMultiples(right, columns[j], block.rightSteps, from, steps, out, target + targets[j]);
        j += LANES;
      } else {
        long sum = 0;
        for (int k = 0; k < steps; k++) {
          sum += leftRows[k] * right[columns[j] + block.rightSteps[from + k]];
        }
        out[target + targets[j++]] += sum;
      }
    }
  }

  private void addMultiples(
      long[] right, int column, int[] steps, int from, int count, long[] out, int to) {
    LongVector sum = LongVector.fromArray(SPECIES, out, to);
    for (int k = 0; k < count; k++) {
      sum =
          LongVector.fromArray(SPECIES, right, column + steps[from + k]).mul(leftRows[k]).add(sum);
    }
    put(sum, out, to);
  }

  private static boolean isRun(int[] offsets, int from, int count) {
    for (int i = 1; i < count; i++) {
      if (offsets[from + i] != offsets[from] + i) {
        return false;
      }
    }
    return true;
  }
}
