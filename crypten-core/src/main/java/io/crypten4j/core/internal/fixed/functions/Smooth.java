package io.crypten4j.core.internal.fixed.functions;

import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.spi.math.Curve;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Functions that one series gives: curves between their two tails, and the sine and cosine. */
public final class Smooth {
  private static final long TURNS_PER_RADIAN_TIMES_2_64 = 0x28BE60DB9391054AL;
  private static final int MAX_ACCURATE_BITS = 23;

  private record Key(Curve curve, int bits) {}

  /** The curve stays below {@code 2^wholeBits} in size between its tails. */
  private record Core(double halfWidth, double period, int wholeBits, Series series) {}

  private static final Map<Key, Core> CORES = new ConcurrentHashMap<>();

  private Smooth() {}

  public static Fixed curve(Fixed x, Curve curve) {
    return curve(x, curve, x.scale());
  }

  /** The same at a scale that may be coarser than the argument's, which takes no more rounds. */
  public static Fixed curve(Fixed x, Curve curve, int scale) {
    Planner planner = x.planner();
    int accurateBits = Math.min(scale, MAX_ACCURATE_BITS);
    Core core = CORES.computeIfAbsent(new Key(curve, accurateBits), Smooth::fit);
    long multiplier = Math.round(Math.scalb(1 / core.period(), Long.SIZE - x.scale()));
    List<BitShare> below =
        x.roughlyLessThan(x.raw(-core.halfWidth()), x.raw(core.halfWidth() + Fixed.ROUGHNESS));
    long left = (long) curve.left << scale;
    int fineScale = 62 - core.wholeBits();
    Fixed fine =
        x.with(
            planner
                .backend()
                .shortSeries(x.flat(), multiplier, core.series(), fineScale, accurateBits),
            fineScale);
    Fixed whole = curve.rightSlope == 0 ? fine : fine.plus(x.relabelled(x.scale() + 1));
    Fixed inside =
        whole
            .withScale(scale)
            .affine(1, -left)
            .keptWhere(planner.backend().xor(below.get(0), below.get(1)));
    Pieces tail =
        new Pieces(
            new long[] {curve.rightSlope}, new long[] {((long) curve.right << scale) - left});
    List<BitShare> above = List.of(planner.backend().not(below.get(1)));
    Share right =
        planner
            .backend()
            .piecewise(
                above, curve.rightSlope == 0 ? null : x.withScale(scale).flat(), List.of(tail))
            .get(0);
    return inside.plus(x.with(right, scale)).affine(1, left);
  }

  public static Fixed sin(Fixed x) {
    return series(x, turnsPerUnit(x), new Series(0, new double[] {0}, new double[] {1}))
        .withScale(x.scale());
  }

  public static Fixed cos(Fixed x) {
    return series(x, turnsPerUnit(x), new Series(0, new double[] {1}, new double[] {0}))
        .withScale(x.scale());
  }

  private static long turnsPerUnit(Fixed x) {
    return (TURNS_PER_RADIAN_TIMES_2_64 + (1L << x.scale() >> 1)) >> x.scale();
  }

  private static Fixed series(Fixed x, long multiplier, Series series) {
    return x.with(x.planner().backend().series(x.flat(), multiplier, series), Series.SCALE);
  }

  private static Core fit(Key key) {
    Curve curve = key.curve();
    double tolerance = Math.scalb(1.0, -key.bits());
    double halfWidth = 32;
    while (halfWidth > 2 && tailError(curve, halfWidth - 0.125) < tolerance) {
      halfWidth -= 0.125;
    }
    double reach = halfWidth + Fixed.ROUGHNESS + 1.0 / 128;
    double largest =
        IntStream.rangeClosed(-64, 64)
            .mapToDouble(i -> Math.abs(curve.at(reach * i / 64)))
            .max()
            .orElseThrow();
    // These ratios need the fewest harmonics: bell-shaped tails bear a longer period than sigmoid
    // ones.
    double period = (halfWidth < 0.35 * key.bits() ? 3 : 2.7) * halfWidth;
    // Less x / 2, a curve that ends as the identity is even, and its two ends meet.
    DoubleUnaryOperator levelled = x -> curve.at(x) - curve.rightSlope * x / 2;
    return new Core(
        halfWidth,
        period,
        Math.getExponent(largest + 0.125) + 1,
        SeriesFit.fit(levelled, -reach, reach, period, tolerance));
  }

  private static double tailError(Curve curve, double x) {
    return Math.max(
        Math.abs(curve.at(-x) - curve.left),
        Math.abs(curve.at(x) - curve.right - curve.rightSlope * x));
  }
}
