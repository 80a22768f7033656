package io.crypten4j.core.internal.math;

import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Linear;
import io.crypten4j.core.internal.protocol.Pieces;
import io.crypten4j.core.internal.protocol.Series;
import io.crypten4j.core.internal.protocol.Shared;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A secret number as {@code u * 2^e}, with {@code u} in [1, 4) and {@code e} even. It is compared
 * with every power of four at once, which gives one bit for each exponent. So any function of the
 * exponent is a sum of those bits, and a short series covers the mantissa. This is what makes the
 * roots, the reciprocal and the logarithm right over the whole range.
 */
final class Magnitude {
  /** A function of the mantissa. */
  enum Of {
    RECIPROCAL(u -> 1 / u),
    SQRT(Math::sqrt),
    RSQRT(u -> 1 / Math.sqrt(u)),
    LOG(StrictMath::log);

    @SuppressWarnings("ImmutableEnumChecker")
    private final DoubleUnaryOperator function;

    Of(DoubleUnaryOperator function) {
      this.function = function;
    }

    Series series() {
      return SERIES.computeIfAbsent(
          this, of -> SeriesFit.fit(function, 0.99, 4.01, PERIOD, 0x1p-22));
    }
  }

  private static final Map<Of, Series> SERIES = new ConcurrentHashMap<>();
  private static final int MANTISSA_SCALE = 60;
  private static final int PERIOD = 8;

  private final Fixed x;
  private final int lowestExponent;

  /** For each exponent from the lowest, where it is that of x. Empty if there is only one. */
  private final List<Bits> hot;

  private @Nullable Shared mantissa;

  private Magnitude(Fixed x, int lowestExponent, List<Bits> hot) {
    this.x = x;
    this.lowestExponent = lowestExponent;
    this.hot = hot;
  }

  /**
   * For any x. No exponent is chosen where x is not positive, or is at least {@code
   * 2^limitExponent}.
   */
  static Magnitude of(Fixed x, int limitExponent) {
    // An odd scale gains a bit, so that the smallest value has an even exponent.
    Fixed even = x.withScale(x.scale() + (x.scale() & 1));
    int end = Math.min(62, even.scale() + limitExponent + (limitExponent & 1));
    boolean bounded = end < 62;
    long[] thresholds =
        IntStream.range(0, end / 2 + (bounded ? 1 : 0)).mapToLong(j -> 1L << (2 * j)).toArray();
    List<Bits> below = even.below(thresholds);
    return new Magnitude(
        even, -even.scale(), between(x.machine().linear(), below, false, !bounded));
  }

  static Magnitude of(Fixed x) {
    return of(x, Long.SIZE * 2);
  }

  /** For x that is known to lie between about 1 and {@code limit}, which takes few thresholds. */
  static Magnitude fromOneTo(Fixed x, long limit) {
    int bits = Fixed.ceilLog2(limit);
    long[] thresholds =
        LongStream.iterate(2, e -> e < bits, e -> e + 2).map(e -> 1L << (x.scale() + e)).toArray();
    if (thresholds.length == 0) {
      return new Magnitude(x, 0, List.of());
    }
    List<Bits> below = x.belowWithin(x.scale() + bits + 1, thresholds);
    return new Magnitude(x, 0, between(x.machine().linear(), below, true, true));
  }

  private static List<Bits> between(
      Linear linear, List<Bits> below, boolean openBelow, boolean openAbove) {
    List<Bits> hot = new ArrayList<>();
    if (openBelow) {
      hot.add(below.get(0));
    }
    for (int j = 1; j < below.size(); j++) {
      hot.add(linear.xor(below.get(j), below.get(j - 1)));
    }
    if (openAbove) {
      hot.add(linear.not(below.get(below.size() - 1)));
    }
    return hot;
  }

  int lowestExponent() {
    return lowestExponent;
  }

  int highestExponent() {
    return lowestExponent + 2 * Math.max(0, hot.size() - 1);
  }

  /**
   * A function of the mantissa times a gain of about 1, with {@link Series#SCALE} fractional bits.
   */
  Fixed ofMantissa(Of function, double gain) {
    if (mantissa == null) {
      ofExponent(0, List.of());
    }
    long multiplier = (1L << (Long.SIZE - MANTISSA_SCALE)) / PERIOD;
    return x.with(
        x.machine()
            .primitives()
            .series(Objects.requireNonNull(mantissa), multiplier, function.series().times(gain)),
        Series.SCALE);
  }

  /** A raw value for each exponent, and zero where there is none. */
  Fixed ofExponent(int scale, IntToLongFunction raw) {
    return ofExponent(scale, List.of(raw)).get(0);
  }

  List<Fixed> ofExponent(int scale, List<IntToLongFunction> functions) {
    IntToLongFunction shift = e -> 1L << (MANTISSA_SCALE - x.scale() - e);
    if (hot.isEmpty()) {
      mantissa =
          mantissa != null ? mantissa : x.affine(shift.applyAsLong(lowestExponent), 0).flat();
      return functions.stream()
          .map(raw -> x.affine(0, raw.applyAsLong(lowestExponent)).relabelled(scale))
          .toList();
    }
    // The mantissa comes with the first functions of the exponent, since both need the same dealt
    // bits.
    boolean first = mantissa == null;
    List<Pieces> tables =
        new ArrayList<>(functions.stream().map(raw -> Pieces.offsets(table(raw))).toList());
    if (first) {
      tables.add(Pieces.slopes(table(shift)));
    }
    List<Shared> results = x.machine().primitives().piecewise(hot, first ? x.flat() : null, tables);
    mantissa = first ? results.get(functions.size()) : mantissa;
    return results.stream().limit(functions.size()).map(words -> x.with(words, scale)).toList();
  }

  private long[] table(IntToLongFunction raw) {
    return IntStream.range(0, hot.size())
        .mapToLong(j -> raw.applyAsLong(lowestExponent + 2 * j))
        .toArray();
  }

  /** 2^exponent, or zero if that is not a whole word. */
  static long power(int exponent) {
    return exponent < 0 || exponent > 62 ? 0 : 1L << exponent;
  }
}
