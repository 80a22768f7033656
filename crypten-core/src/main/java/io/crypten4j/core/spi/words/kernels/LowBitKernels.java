package io.crypten4j.core.spi.words.kernels;

import io.crypten4j.core.spi.words.ring.RingKernel;

/**
 * Products in which one factor counts only with the lowest bit of each word. Those bits choose
 * addresses, so they must be public.
 */
public final class LowBitKernels {
  // In cycles, on AVX2.
  private static final double MULTIPLY_ADD_COST = 0.45;
  private static final double MOVE_COST = 2;
  private static final double CALL_COST = 10_000;

  private static final SubsetSums PLAIN = new SubsetSums();

  /** Takes the bits of a left matrix, of a weight, or of the output in a weight's gradient. */
  public static final RingKernel OF_ROWS = kernel(true);

  /** Takes the bits of the other factor. */
  public static final RingKernel OF_COLUMNS = kernel(false);

  private LowBitKernels() {}

  private static RingKernel kernel(boolean ofLeft) {
    return new BlockedKernel("low-bits", product -> new LowBitMultiplier(product, ofLeft, PLAIN));
  }

  /** What {@link #OF_ROWS} costs, as a share of a full product. It is the same on every CPU. */
  public static double relativeCost(long rows, long depth, long columns) {
    double moved = (double) rows * depth + (double) depth * columns + (double) rows * columns;
    double full = MULTIPLY_ADD_COST * rows * depth * columns + MOVE_COST * moved;
    return (CALL_COST + LowBitMultiplier.cost(rows, depth, columns)) / (CALL_COST + full);
  }
}
