package io.crypten4j.core.spi.words.kernels;

import io.crypten4j.core.spi.words.kernels.products.BlockedKernel;
import io.crypten4j.core.spi.words.kernels.products.LowBitMultiplier;
import io.crypten4j.core.spi.words.kernels.products.Router;
import io.crypten4j.core.spi.words.ring.RingKernel;

/**
 * Products in which one factor counts only with the lowest bit of each word. Those bits choose
 * addresses, so they must be public.
 */
public final class LowBitKernels {
  /** The cycles for starting any product. */
  private static final double CALL_COST = 10_000;

  /** Takes the bits of a left matrix, of a weight, or of the output in a weight's gradient. */
  public static final RingKernel OF_ROWS = kernel(true);

  /** Takes the bits of the other factor. */
  public static final RingKernel OF_COLUMNS = kernel(false);

  private LowBitKernels() {}

  private static RingKernel kernel(boolean ofLeft) {
    return new BlockedKernel("low-bits", product -> new LowBitMultiplier(product, ofLeft));
  }

  /** What {@link #OF_ROWS} costs, as a share of a full product. It is the same on every CPU. */
  public static double relativeCost(double rows, double depth, double columns) {
    double full = BlockedKernel.cost(rows, depth, columns, Router.SCALAR);
    return (CALL_COST + LowBitMultiplier.cost(rows, depth, columns)) / (CALL_COST + full);
  }
}
