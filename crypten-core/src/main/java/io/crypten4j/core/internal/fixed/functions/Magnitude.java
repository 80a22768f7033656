package io.crypten4j.core.internal.fixed.functions;

import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.internal.mpc.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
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

    /** Its value at a mantissa, times a gain. */
    Fixed of(Fixed mantissa, double gain) {
      long multiplier = (1L << (Long.SIZE - MANTISSA_SCALE)) / PERIOD;
      return mantissa.with(
          mantissa.planner().backend().series(mantissa.flat(), multiplier, series().times(gain)),
          Series.SCALE);
    }
  }

  private static final Map<Of, Series> SERIES = new ConcurrentHashMap<>();
  static final int MANTISSA_SCALE = 60;
  private static final int PERIOD = 8;

  /** An exponent that no number reaches. */
  static final int NO_LIMIT = 2 * Long.SIZE;

  /** The most bits by which each word of a ladder may be finer than the last. */
  static final int LADDER_STEP = 40;

  /** Each band's exponents, with the word that holds its numbers. The lowest comes first. */
  private final List<SecretExponents> bands;

  private @Nullable Share mantissa;

  private Magnitude(List<SecretExponents> bands) {
    this.bands = bands;
  }

  private Magnitude(Fixed x, int lowestExponent, List<BitShare> hot) {
    this(List.of(new SecretExponents(x, lowestExponent, hot)));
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
    List<BitShare> below = even.lessThan(thresholds);
    return new Magnitude(
        even,
        -even.scale(),
        SecretExponents.between(x.planner().backend(), below, false, !bounded));
  }

  static Magnitude of(Fixed x) {
    return of(x, NO_LIMIT);
  }

  static Magnitude of(Limbs x) {
    if (!x.hasLow()) {
      return of(x.high());
    }
    Limbs carried = x.carried();
    return ofLadder(List.of(carried.high(), carried.fine()));
  }

  /**
   * For numbers that no one word can hold. Each word has them at a finer scale than the last, where
   * large ones wrap around, and counts only where all before it are small.
   */
  static Magnitude ofLadder(List<Fixed> words) {
    Planner planner = words.get(0).planner();
    List<SecretExponents> bands = new ArrayList<>();
    List<BitShare> small = new ArrayList<>();
    int end = 61 - words.get(0).scale();
    for (int rung = 0; rung < words.size(); rung++) {
      Fixed word = words.get(rung);
      boolean last = rung == words.size() - 1;
      int lowest = (last ? 1 - word.scale() : 60 - words.get(rung + 1).scale()) & -2;
      LongStream powers =
          IntStream.iterate(lowest, e -> e + 2)
              .limit((end - lowest + 1) / 2)
              .mapToLong(e -> 1L << (word.scale() + e));
      List<BitShare> below =
          word.lessThan(
              LongStream.concat(
                      powers,
                      last ? LongStream.empty() : LongStream.of(-(1L << (word.scale() + lowest))))
                  .toArray());
      List<BitShare> hot = new ArrayList<>();
      for (BitShare bit :
          SecretExponents.between(
              planner.backend(), below.subList(0, below.size() - (last ? 0 : 1)), false, true)) {
        hot.add(planner.backend().and(Stream.concat(Stream.of(bit), small.stream()).toList()));
      }
      bands.add(0, new SecretExponents(word, lowest, hot));
      if (!last) {
        small.add(planner.backend().xor(below.get(0), below.get(below.size() - 1)));
      }
      end = lowest;
    }
    return new Magnitude(bands);
  }

  /** For x that is known to lie between about 1 and {@code limit}, which takes few thresholds. */
  static Magnitude fromOneTo(Fixed x, long limit) {
    int bits = Fixed.ceilLog2(limit);
    long[] thresholds =
        LongStream.iterate(2, e -> e < bits, e -> e + 2).map(e -> 1L << (x.scale() + e)).toArray();
    if (thresholds.length == 0) {
      return new Magnitude(x, 0, List.of());
    }
    List<BitShare> below = x.lessThanWithin(x.scale() + bits + 1, thresholds);
    return new Magnitude(x, 0, SecretExponents.between(x.planner().backend(), below, true, true));
  }

  /** Empty if there is only one exponent. */
  SecretExponents exponents() {
    return new SecretExponents(
        bands.get(0).like(),
        lowestExponent(),
        bands.stream().flatMap(band -> band.hot().stream()).toList());
  }

  int lowestExponent() {
    return bands.get(0).lowest();
  }

  int highestExponent() {
    return Math.max(lowestExponent(), bands.get(bands.size() - 1).highest());
  }

  /**
   * A function of the mantissa times a gain of about 1, with {@link Series#SCALE} fractional bits.
   */
  Fixed ofMantissa(Of function, double gain) {
    if (mantissa == null) {
      ofExponent(0, List.of());
    }
    return function.of(
        bands.get(0).like().with(Objects.requireNonNull(mantissa), MANTISSA_SCALE), gain);
  }

  /** A raw value for each exponent, and zero where there is none. */
  Fixed ofExponent(int scale, IntToLongFunction raw) {
    return ofExponent(scale, List.of(raw)).get(0);
  }

  List<Fixed> ofExponent(int scale, List<IntToLongFunction> functions) {
    // The mantissa comes with the first functions of the exponent, since both need the same dealt
    // bits.
    List<Fixed> sums = lookUp(bands.get(0), functions);
    for (SecretExponents band : bands.subList(1, bands.size())) {
      List<Fixed> earlier = sums;
      List<Fixed> terms = lookUp(band, functions);
      sums =
          IntStream.range(0, terms.size())
              .mapToObj(i -> earlier.get(i).plus(terms.get(i)))
              .toList();
    }
    mantissa = mantissa == null ? sums.get(functions.size()).flat() : mantissa;
    return sums.stream().limit(functions.size()).map(sum -> sum.relabelled(scale)).toList();
  }

  /** The functions' values in one band, and then its part of the mantissa if that is still due. */
  private List<Fixed> lookUp(SecretExponents band, List<IntToLongFunction> functions) {
    Fixed x = band.like();
    IntToLongFunction shift = e -> 1L << (MANTISSA_SCALE - x.scale() - e);
    if (band.hot().isEmpty()) {
      return Stream.concat(
              functions.stream().map(raw -> x.affine(0, raw.applyAsLong(band.lowest()))),
              Stream.of(x.affine(shift.applyAsLong(band.lowest()), 0)))
          .toList();
    }
    List<Pieces> tables =
        new ArrayList<>(functions.stream().map(raw -> Pieces.offsets(band.table(raw))).toList());
    if (mantissa == null) {
      tables.add(Pieces.slopes(band.table(shift)));
    }
    return x
        .planner()
        .backend()
        .piecewise(band.hot(), mantissa == null ? x.flat() : null, tables)
        .stream()
        .map(words -> x.with(words, 0))
        .toList();
  }
}
