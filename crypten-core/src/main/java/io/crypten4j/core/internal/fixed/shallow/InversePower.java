package io.crypten4j.core.internal.fixed.shallow;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.functions.SeriesFit;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitMap;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Factors;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.spi.words.layout.Layout;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * One over some numbers, or over their roots. A series is evaluated for every power of 16 that a
 * number may have, while comparisons find the one that it has.
 */
final class InversePower {
  /** The bits from one candidate to the next. */
  static final int STEP = 4;

  /** A rough comparison may give a number the power that is this much of it too high. */
  static final double LEAST_MANTISSA = 0.87;

  private static final int MANTISSA_SCALE = 58;
  private static final int PERIOD = 32;

  private static final class Fits {
    static final Series RECIPROCAL = fit(u -> 1 / u);
    static final Series ROOT = fit(u -> 1 / Math.sqrt(u));

    private static Series fit(DoubleUnaryOperator function) {
      return SeriesFit.fit(function, LEAST_MANTISSA, (1 << STEP) + 0.01, PERIOD, 0x1p-22);
    }
  }

  private final Fixed x;
  private final int lines;
  private final int[] exponents;

  /** For each edge between two candidates, and for the two ends: where the number is below it. */
  private final BitShare below;

  /**
   * Compares numbers that lie from zero up to a limit.
   *
   * @param lowest the exponent of the first candidate
   * @param floor the result is zero for what is below this
   * @param ignoredBits how many low bits of the raw numbers the comparisons may leave out
   */
  InversePower(Fixed numbers, int lowest, double floor, double limit, int ignoredBits) {
    lines = numbers.shape().numel();
    x = numbers.dense().view(Layout.dense(Shape.of(1, lines)));
    exponents =
        IntStream.iterate(lowest, e -> e == lowest || Math.scalb(1.0, e) < limit, e -> e + STEP)
            .toArray();
    long[] edges = new long[exponents.length + 1];
    Arrays.setAll(
        edges,
        j -> j == 0 ? x.raw(floor) : x.raw(Math.min(limit, Math.scalb(1.0, lowest + STEP * j))));
    int width = 1 + Fixed.ceilLog2(x.raw(limit) + (2L << ignoredBits));
    below =
        x.planner()
            .backend()
            .roughlyLessThan(x.minus(column(edges, x.scale())).flat(), ignoredBits, width, 0)
            .get(0);
  }

  private Fixed column(long[] words, int scale) {
    return Fixed.known(x.planner(), words, Layout.dense(Shape.of(words.length, 1)), scale);
  }

  BitShare isBelowFloor() {
    return edges(0, 1);
  }

  private BitShare edges(int first, int count) {
    return x.planner().backend().apply(new BitMap.Slice(first * lines, count * lines), below);
  }

  /** As a column. */
  Fixed reciprocal(int scale) {
    return chosen(Fits.RECIPROCAL, e -> Math.scalb(1.0, -e), scale);
  }

  /** As a column. The exponents must be even. */
  Fixed inverseRoot(double gain, int scale) {
    return chosen(Fits.ROOT, e -> Math.scalb(gain, -e / 2), scale);
  }

  private Fixed chosen(Series series, IntToDoubleFunction ofExponent, int scale) {
    Backend backend = x.planner().backend();
    int count = exponents.length;
    long[] shifts =
        Arrays.stream(exponents).mapToLong(e -> 1L << (MANTISSA_SCALE - x.scale() - e)).toArray();
    Fixed mantissas = x.timesKnown(column(shifts, 0));
    Share values =
        backend.series(mantissas.flat(), (1L << (Long.SIZE - MANTISSA_SCALE)) / PERIOD, series);
    double[] factors = new double[count * lines];
    Arrays.setAll(
        factors,
        i -> Math.scalb(ofExponent.applyAsDouble(exponents[i / lines]), scale - Series.SCALE));
    return mantissas
        .with(backend.scale(values, Factors.of(factors)), scale)
        .keptWhere(backend.xor(edges(0, count), edges(1, count)))
        .sum(0)
        .view(Layout.dense(Shape.of(lines, 1)));
  }
}
