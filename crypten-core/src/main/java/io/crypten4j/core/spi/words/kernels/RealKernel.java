package io.crypten4j.core.spi.words.kernels;

import io.crypten4j.core.spi.words.kernels.products.BlockedKernel;
import io.crypten4j.core.spi.words.kernels.products.Multiplier;
import io.crypten4j.core.spi.words.kernels.products.RealMultiplier;
import io.crypten4j.core.spi.words.ring.RingKernel;

/**
 * The same products on words that hold the raw bits of doubles. The order of each sum depends on
 * the sizes alone and nothing is fused, so every CPU and JDK gives the same bits.
 */
public final class RealKernel {
  private static final Multiplier MULTIPLIER = new RealMultiplier();

  public static final RingKernel INSTANCE = new BlockedKernel("real", product -> MULTIPLIER);

  private RealKernel() {}
}
