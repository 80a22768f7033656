package io.crypten4j.core.internal.math;

import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Pieces;
import io.crypten4j.core.internal.protocol.Series;
import io.crypten4j.core.internal.protocol.Shared;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Functions that one series gives: curves between their two tails, and the sine and cosine. */
public final class Smooth {
  private static final long TURNS_PER_RADIAN_TIMES_2_64 = 0x28BE60DB9391054AL;
  private static final double PERIOD_PER_HALF_WIDTH = 2.5;
  private static final int MAX_ACCURATE_BITS = 23;

  private record Key(Curve curve, int bits) {}

  private record Core(double halfWidth, Series series) {}

  private static final Map<Key, Core> CORES = new ConcurrentHashMap<>();

  private Smooth() {}

  public static Fixed curve(Fixed x, Curve curve) {
    Machine machine = x.machine();
    int scale = x.scale();
    Core core =
        CORES.computeIfAbsent(new Key(curve, Math.min(scale, MAX_ACCURATE_BITS)), Smooth::fit);
    long multiplier =
        Math.round(Math.scalb(1 / (PERIOD_PER_HALF_WIDTH * core.halfWidth()), Long.SIZE - scale));
    List<Bits> below = x.below(x.raw(-core.halfWidth()), x.raw(core.halfWidth()));
    long left = x.raw(curve.left);
    Fixed inside =
        series(x, multiplier, core.series())
            .affine(1, -left)
            .keptWhere(machine.linear().xor(below.get(0), below.get(1)));
    Pieces tail = new Pieces(new long[] {curve.rightSlope}, new long[] {x.raw(curve.right) - left});
    List<Bits> above = List.of(machine.linear().not(below.get(1)));
    Shared right =
        machine
            .primitives()
            .piecewise(above, curve.rightSlope == 0 ? null : x.flat(), List.of(tail))
            .get(0);
    return inside.plus(x.with(right, scale)).affine(1, left);
  }

  public static Fixed sin(Fixed x) {
    return series(x, turnsPerUnit(x), new Series(0, new double[] {0}, new double[] {1}));
  }

  public static Fixed cos(Fixed x) {
    return series(x, turnsPerUnit(x), new Series(0, new double[] {1}, new double[] {0}));
  }

  private static long turnsPerUnit(Fixed x) {
    return (TURNS_PER_RADIAN_TIMES_2_64 + (1L << x.scale() >> 1)) >> x.scale();
  }

  private static Fixed series(Fixed x, long multiplier, Series series) {
    return x.with(x.machine().primitives().series(x.flat(), multiplier, series), Series.SCALE)
        .withScale(x.scale());
  }

  private static Core fit(Key key) {
    Curve curve = key.curve();
    double tolerance = Math.scalb(1.0, -key.bits());
    double halfWidth = 32;
    while (halfWidth > 2 && tailError(curve, halfWidth - 0.125) < tolerance) {
      halfWidth -= 0.125;
    }
    double margin = 1.0 / 128;
    return new Core(
        halfWidth,
        SeriesFit.fit(
            curve::at,
            -halfWidth - margin,
            halfWidth + margin,
            PERIOD_PER_HALF_WIDTH * halfWidth,
            tolerance));
  }

  private static double tailError(Curve curve, double x) {
    return Math.max(
        Math.abs(curve.at(-x) - curve.left),
        Math.abs(curve.at(x) - curve.right - curve.rightSlope * x));
  }
}
