package io.crypten4j.core.internal.fixed.functions;

import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.ExpRange;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.Share;
import java.util.List;

/**
 * The exponential. Outside its table the protocol's value is nonsense, which an exact zero removes.
 */
public final class Exponential {
  private static final double LN_2 = StrictMath.log(2);

  private Exponential() {}

  /** It saturates at {@code 2^saturationBits}. */
  private static int saturationBits(Planner planner, int scale) {
    return Math.min(planner.rangeBits(), planner.rawBits() - scale);
  }

  /** Where the saturated result is too low by more than a function may be. */
  public static BitShare isBeyondRange(Fixed x, int scale) {
    Planner planner = x.planner();
    double margin = Math.scalb(8.0, -Math.min(20, planner.fractionalBits()));
    return planner
        .backend()
        .not(x.lessThan(x.raw(saturationBits(planner, scale) * LN_2 + margin)).get(0));
  }

  public static Fixed exp(Fixed x, int scale) {
    Planner planner = x.planner();
    int limit = saturationBits(planner, scale);
    ExpRange range = new ExpRange(-(scale + 2) * LN_2, limit * LN_2, 4, x.scale(), 62 - limit);
    List<BitShare> below = x.lessThan(x.raw(range.low()) + 1, x.raw(range.high()));
    // The largest values touch 2^62, and none is negative, so they are centred before truncation.
    long half = 1L << 61;
    Fixed core =
        table(x, range)
            .affine(1, -half)
            .withScale(scale)
            .affine(1, half >> (range.resultScale() - scale));

    Pieces ceiling = Pieces.offsets((1L << (limit + scale)) - 1);
    Share saturated =
        planner
            .backend()
            .piecewise(List.of(planner.backend().not(below.get(1))), null, List.of(ceiling))
            .get(0);
    return core.keptWhere(planner.backend().xor(below.get(0), below.get(1)))
        .plus(x.with(saturated, scale));
  }

  /** For x that is at most zero: cheaper, and right to the last place of up to 26 bits. */
  static Fixed ofNonPositive(Fixed x, int scale) {
    double cutoff = -(scale + 1) * LN_2;
    ExpRange range = new ExpRange(cutoff - Fixed.ROUGHNESS, 0.05, 3, x.scale(), 60);
    BitShare vanishes = x.roughlyLessThan(x.raw(cutoff) + 1).get(0);
    return table(x, range).withScale(scale).keptWhere(x.planner().backend().not(vanishes));
  }

  private static Fixed table(Fixed x, ExpRange range) {
    return x.with(x.planner().backend().exponential(x.flat(), range), range.resultScale());
  }
}
