package io.crypten4j.core.internal.ring;

/**
 * The innermost loop: a few rows times a few columns, summed in vector registers.
 *
 * <p>Both operands come as panels. A panel of some lines (rows on the left, columns on the right)
 * holds one term for each line, and then the lines' words step by step, for an even depth.
 *
 * <p>The terms serve Winograd's inner product, which needs one multiplication for two steps: {@code
 * a0 b0 + a1 b1 = (a0 + b1)(a1 + b0) - a0 a1 - b0 b1}. A line's term is minus the sum of the
 * products of its own pairs.
 */
interface Tile {
  /** The lines in a left panel. */
  int ROWS = 4;

  /** The distance between the rows of the sums. */
  int SUMS_STRIDE = Block.MAX_COLUMNS;

  /** The lines in a right panel, a multiple of four. */
  int lanes();

  /** The length of a right panel. */
  default int panelLength(int depth) {
    return (depth + 1) * lanes();
  }

  /** Overwrites {@code sums} with the product of one left panel and {@code panels} right ones. */
  void multiply(long[] left, long[] right, int panels, int depth, long[] sums);
}
