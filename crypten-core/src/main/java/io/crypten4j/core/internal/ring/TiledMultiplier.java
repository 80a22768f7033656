package io.crypten4j.core.internal.ring;

import java.util.Arrays;

/**
 * Packs a block for a {@link Tile}. The right operand is packed once and stays in the second-level
 * cache; the left passes through the first, one panel at a time.
 */
final class TiledMultiplier implements Multiplier {
  /** Steps packed across all columns before the next, so that reads follow the rows in memory. */
  private static final int PACKED_STEPS = 32;

  /** What packing or storing a word costs, in multiply-adds; more if it lies far from the last. */
  private static final int NEAR_COST = 8;

  private static final int FAR_COST = 24;
  private static final ThreadLocal<Panels> PANELS = ThreadLocal.withInitial(Panels::new);

  private final Tile tile;

  TiledMultiplier(Tile tile) {
    this.tile = tile;
  }

  private static final class Panels {
    final long[] left = new long[(Block.MAX_DEPTH + 1) * Tile.ROWS];
    final long[] right = new long[(Block.MAX_DEPTH + 1) * Block.MAX_COLUMNS];
    final long[] sums = new long[Tile.ROWS * Tile.SUMS_STRIDE];
  }

  @Override
  public Product orient(Product product) {
    Product transposed = product.transposed();
    return cost(transposed) < 0.95 * cost(product) ? transposed : product;
  }

  private double cost(Product product) {
    double rows = BlockedKernel.roundUp(product.rows(), Tile.ROWS);
    double columns = BlockedKernel.roundUp(product.columns(), tile.lanes());
    double depth = product.depth();
    double packed =
        rows * Math.ceil(columns / Block.MAX_COLUMNS) + columns * Math.ceil(rows / Block.MAX_ROWS);
    double stored = rows * columns * Math.ceil(depth / Block.MAX_DEPTH);
    return (rows * columns + packed * NEAR_COST) * depth
        + stored * (product.out().columns().pitch() <= 2 ? NEAR_COST : FAR_COST);
  }

  @Override
  public void add(Block block, long[] left, long[] right, long[] out) {
    Panels panels = PANELS.get();
    int depth = block.depth + (block.depth & 1);
    int count = packRight(block, right, depth, panels.right);
    repeatLast(block.leftRows, block.rows, Tile.ROWS);
    for (int i = 0; i < block.rows; i += Tile.ROWS) {
      pack(left, block.leftRows, i, block.leftSteps, 0, block.depth, panels.left, 0, Tile.ROWS);
      tile.multiply(panels.left, panels.right, count, depth, panels.sums);
      for (int row = i; row < Math.min(block.rows, i + Tile.ROWS); row++) {
        store(block, panels.sums, (row - i) * Tile.SUMS_STRIDE, out, block.outRows[row]);
      }
    }
  }

  private int packRight(Block block, long[] right, int depth, long[] packed) {
    int lanes = tile.lanes();
    int length = tile.panelLength(depth);
    int count = repeatLast(block.rightColumns, block.columns, lanes) / lanes;
    for (int from = 0; from < block.depth; from += PACKED_STEPS) {
      int to = Math.min(block.depth, from + PACKED_STEPS);
      for (int panel = 0; panel < count; panel++) {
        for (int lane = 0; lane < lanes; lane += 4) {
          int column = panel * lanes + lane;
          int at = panel * length + lane;
          pack(right, block.rightColumns, column, block.rightSteps, from, to, packed, at, lanes);
        }
      }
    }
    return count;
  }

  /** Fills up the last panel with lines whose results are not stored, and returns the new count. */
  private static int repeatLast(int[] lines, int count, int multiple) {
    int filled = BlockedKernel.roundUp(count, multiple);
    Arrays.fill(lines, count, filled, lines[count - 1]);
    return filled;
  }

  /** Packs some steps of four lines into a panel of {@code width} lines, with their terms. */
  private static void pack(
      long[] words,
      int[] lines,
      int first,
      int[] steps,
      int from,
      int to,
      long[] panel,
      int start,
      int width) {
    for (int line = 0; line < 4; line++) {
      int base = lines[first + line];
      long term = from == 0 ? 0 : panel[start + line];
      int at = start + line + (from + 1) * width;
      int k = from;
      for (; k < to - 1; k += 2) {
        long even = words[base + steps[k]];
        long odd = words[base + steps[k + 1]];
        panel[at] = even;
        panel[at + width] = odd;
        term -= even * odd;
        at += 2 * width;
      }
      if (k < to) {
        panel[at] = words[base + steps[k]];
        panel[at + width] = 0;
      }
      panel[start + line] = term;
    }
  }

  private static void store(Block block, long[] sums, int from, long[] out, int target) {
    int[] columns = block.outColumns;
    for (int j = 0; j < block.columns; j++) {
      out[target + columns[j]] += sums[from + j];
    }
  }
}
