package io.crypten4j.core.spi.words.kernels;

import io.crypten4j.core.spi.words.kernels.products.FastKernel;
import io.crypten4j.core.spi.words.kernels.products.Router;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Picks the ring kernel, and from facts about the CPU the vector tile that is worth a trial. */
final class KernelChoice {
  static final String PROPERTY = "crypten4j.kernel";
  static final String AUTO = "auto";
  static final String SCALAR = "scalar";

  /** The multiply-adds that scalar code does in the time that a trial takes. */
  private static final long FIRST_TRIAL_WORK = 1L << 31;

  private static final Logger LOG = LoggerFactory.getLogger(RingKernels.class);

  private KernelChoice() {}

  static RingKernel named(String name) {
    if (name.equals(AUTO)) {
      return automatic();
    }
    if (name.equals(SCALAR)) {
      return RingKernels.scalar();
    }
    for (TileKind kind : TileKind.values()) {
      if (kind.label.equals(name)) {
        if (!Platform.hasVectorModule()) {
          throw new IllegalArgumentException(
              PROPERTY + " is '" + name + "', which needs --add-modules=jdk.incubator.vector");
        }
        return new FastKernel(name, kind.newRouter());
      }
    }
    String labels =
        Arrays.stream(TileKind.values()).map(kind -> kind.label).collect(Collectors.joining(", "));
    throw new IllegalArgumentException(
        "%s is '%s'; expected %s, %s, %s".formatted(PROPERTY, name, AUTO, SCALAR, labels));
  }

  private static RingKernel automatic() {
    if (!Platform.hasVectorModule()) {
      LOG.info("Using the scalar ring kernel; --add-modules=jdk.incubator.vector may be faster");
      return RingKernels.scalar();
    }
    return Platform.isX86() && Platform.hasOptimisingCompiler()
        ? new FastKernel(AUTO, new WarmingRouter(FIRST_TRIAL_WORK, KernelChoice::trial))
        : RingKernels.scalar();
  }

  private static Router trial() {
    if (Platform.halvesVectors()) {
      return Router.SCALAR;
    }
    int lanes = TileKind.PLAIN.newTile().width();
    TileKind kind = forX86(lanes, Platform::isAmd, Platform::hasFusedMultiplyAdd);
    if (kind == null) {
      return Router.SCALAR;
    }
    Router tiled = kind.newRouter();
    boolean quicker = TileTrial.isQuicker(tiled, Router.SCALAR);
    LOG.debug("Using the {} ring kernel", quicker ? kind.label : SCALAR);
    return quicker ? tiled : Router.SCALAR;
  }

  /**
   * AVX-512 multiplies its eight lanes of longs, fast only on AMD; AVX2 cannot multiply its four.
   */
  static @Nullable TileKind forX86(
      int lanes, BooleanSupplier amd, BooleanSupplier fusedMultiplyAdd) {
    if (lanes >= 8) {
      return amd.getAsBoolean() ? TileKind.PLAIN : TileKind.WINOGRAD;
    }
    return lanes >= 4 && fusedMultiplyAdd.getAsBoolean() ? TileKind.LIMBS : null;
  }
}
