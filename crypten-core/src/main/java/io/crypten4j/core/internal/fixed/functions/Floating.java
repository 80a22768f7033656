package io.crypten4j.core.internal.fixed.functions;

import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.internal.mpc.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Secret factors of any size: a mantissa in (1/4, 1], times a secret power of two. A number is
 * multiplied by shifting it first and rounding last, so the result keeps its digits however large
 * or small the two were.
 */
public final class Floating {
  static final String CAUSE = "a result is out of range";

  /** A word is shifted to the right in pieces of this many bits. */
  private static final int PIECE_BITS = 31;

  /** The scale of a power of two below 1, at which three pieces' products still fit a word. */
  private static final int FRACTION_BITS = 29;

  private static final int MANTISSA_BITS = 26;
  private static final int BOUNDED_MANTISSA_BITS = 22;

  /** The exponential has an exponent for each power of four between 2^-this and 2^this. */
  private static final int EXP_REACH = 64;

  private static final int EXP_PERIOD = 4;
  private static final int EXP_ARGUMENT_BITS = 40;
  private static final double LN_2 = StrictMath.log(2);

  /** The largest argument of {@link #exp}. */
  public static final double LARGEST_LOGARITHM = EXP_REACH * LN_2;

  private static final class ExpSeries {
    static final Series QUARTER =
        SeriesFit.fit(r -> StrictMath.exp(r) / 4, -0.01, 2 * LN_2 + 0.01, EXP_PERIOD, 0x1p-23);
  }

  private final SecretExponents exponents;

  /** The power of two that each of those exponents stands for. */
  private final IntUnaryOperator shift;

  private final Function<List<IntToLongFunction>, List<Fixed>> lookUp;
  private final Supplier<Fixed> mantissa;

  private Floating(
      SecretExponents exponents,
      IntUnaryOperator shift,
      Function<List<IntToLongFunction>, List<Fixed>> lookUp,
      Supplier<Fixed> mantissa) {
    this.exponents = exponents;
    this.shift = shift;
    this.lookUp = lookUp;
    this.mantissa = mantissa;
  }

  /** A gain times a power of a number, and zero where that has no exponent. */
  static Floating power(Magnitude x, Magnitude.Of function, double gain) {
    int gainExponent =
        Math.getExponent(Math.nextDown(gain)) + (function == Magnitude.Of.SQRT ? 2 : 1);
    return new Floating(
        x.exponents(),
        e -> Powers.exponent(function, e) + gainExponent,
        functions -> x.ofExponent(0, functions),
        () -> x.ofMantissa(function, Math.scalb(gain, -gainExponent)));
  }

  /**
   * The exponential.
   *
   * @param zeroAbove whether it is zero beyond {@link #LARGEST_LOGARITHM}, and not an overflow
   */
  public static Floating exp(Fixed x, boolean zeroAbove) {
    Planner planner = x.planner();
    List<BitShare> below =
        x.lessThan(
            IntStream.rangeClosed(0, EXP_REACH)
                .mapToLong(j -> x.raw((2 * j - EXP_REACH) * LN_2))
                .toArray());
    if (!zeroAbove) {
      planner.alarms().raise(planner.backend().not(below.get(EXP_REACH)), CAUSE);
    }
    SecretExponents exponents =
        new SecretExponents(
            x, -EXP_REACH, SecretExponents.between(planner.backend(), below, false, false));
    int scale = Math.max(EXP_ARGUMENT_BITS, x.scale());
    Supplier<Fixed> mantissa =
        () -> {
          Fixed whole =
              exponents.lookUp(List.of(e -> Math.round(Math.scalb(e * LN_2, scale)))).get(0);
          Share rest = x.minus(whole.relabelled(scale)).flat();
          long multiplier = (1L << (Long.SIZE - scale)) / EXP_PERIOD;
          return x.with(
              planner.backend().series(rest, multiplier, ExpSeries.QUARTER), Series.SCALE);
        };
    return new Floating(exponents, e -> e + 2, exponents::lookUp, mantissa);
  }

  /** The bits that are free above a shifted number, which is up to four times the result. */
  private int headroom() {
    return 59 - planner().rawBits();
  }

  private Planner planner() {
    return exponents.like().planner();
  }

  /** The factors themselves. */
  public Limbs value(int scale, Digits digits) {
    int largest = planner().rawBits() + 2 - scale;
    exponents
        .among(e -> shift.applyAsInt(e) > largest)
        .ifPresent(beyond -> planner().alarms().raise(beyond, CAUSE));
    List<Fixed> pieces = List.of(mantissa.get().withScale(MANTISSA_BITS));
    Fixed high = shifted(pieces, List.of(), scale + headroom()).withScale(scale);
    return Limbs.of(
        high, () -> shifted(pieces, List.of(), planner().finestBits()).minus(high), digits);
  }

  /** The products with numbers whose shape the factors broadcast to. */
  public Limbs times(Limbs given, int scale, Digits digits) {
    Limbs x = given.carried();
    int headroom = headroom();
    testRange(x, planner().rawBits() + 2 - scale);
    List<Fixed> pieces = new ArrayList<>(cut(x.high()));
    if (x.hasLow()) {
      pieces.add(x.low());
    }
    Fixed fine = shifted(pieces, List.of(), scale + headroom);
    Fixed coarse = fine.withScale(scale);
    // The mantissa has more bits than fit beside the shifted number, so it comes in two parts.
    Fixed whole = mantissa.get();
    Fixed high = whole.withScale(headroom - 1);
    Fixed low = whole.withScale(2 * headroom - 1).minus(high);
    Fixed rest = coarse.times(low).plus(fine.minus(coarse).times(high));
    return Limbs.split(coarse.times(high).plus(rest.withScale(scale + headroom)), scale, digits);
  }

  /**
   * Like {@link #times}, and far cheaper, for products that are known to be at most {@code
   * 2^resultBits}. The low limb may be a few of the high one's last places.
   *
   * @param highPieces add up to the high limb, at its scale or coarser ones
   */
  Limbs boundedTimes(Limbs x, List<Fixed> highPieces, int resultBits, int scale) {
    int wide = 59 - resultBits;
    // A low limb that would have to move right is below the result's last digit.
    List<Fixed> leftOnly = new ArrayList<>(x.hasLow() ? List.of(x.low()) : List.of());
    boolean movesRight =
        exponents.all().anyMatch(e -> wide - x.high().scale() + shift.applyAsInt(e) < 0);
    if (!movesRight) {
      leftOnly.addAll(highPieces);
    }
    int bits = Math.min(BOUNDED_MANTISSA_BITS, wide / 2);
    Fixed shifted =
        shifted(movesRight ? cut(x.high()) : List.of(), leftOnly, wide).withScale(wide - bits);
    return Limbs.split(shifted.times(mantissa.get().withScale(bits)), scale, Digits.LATENT);
  }

  private static List<Fixed> cut(Fixed x) {
    Fixed top = x.withScale(x.scale() - PIECE_BITS);
    return List.of(top, x.minus(top));
  }

  /**
   * The sum of pieces times the power of two, modulo 2^64 at a scale. A shift to the left is a
   * product with a whole number. One to the right is a product with a fraction, and a truncation.
   */
  private Fixed shifted(List<Fixed> pieces, List<Fixed> leftOnly, int scale) {
    List<Fixed> all = Stream.concat(pieces.stream(), leftOnly.stream()).toList();
    List<IntToLongFunction> tables = new ArrayList<>();
    for (Fixed piece : all) {
      tables.add(e -> Fixed.power(scale - piece.scale() + shift.applyAsInt(e)));
    }
    for (Fixed piece : pieces) {
      tables.add(
          e -> {
            int bits = scale - piece.scale() + shift.applyAsInt(e);
            return bits < 0 ? Fixed.power(bits + FRACTION_BITS) : 0;
          });
    }
    List<Fixed> factors = lookUp.apply(tables);
    Fixed left = sumOfProducts(all, factors, scale);
    return pieces.isEmpty()
        ? left
        : left.plus(
            sumOfProducts(
                    pieces, factors.subList(all.size(), factors.size()), scale + FRACTION_BITS)
                .withScale(scale));
  }

  private static Fixed sumOfProducts(List<Fixed> pieces, List<Fixed> factors, int scale) {
    return IntStream.range(0, pieces.size())
        .mapToObj(i -> pieces.get(i).times(factors.get(i)).relabelled(scale))
        .reduce(Fixed::plus)
        .orElseThrow();
  }

  /** Raises the alarm exactly where the shifted number would pass {@code 2^limitBits}. */
  private void testRange(Limbs x, int limitBits) {
    // Where the high limb may only be a few last places, the low one decides.
    int fewPlaces = x.hasLow() ? 4 : -1;
    IntUnaryOperator allowed = e -> limitBits - shift.applyAsInt(e) + x.high().scale();
    long any = 1L << 62;
    // A table gives zero where there is no exponent, so this one holds each bound less the largest.
    IntToLongFunction coarse =
        e -> Fixed.power(Math.min(62, Math.max(fewPlaces, allowed.applyAsInt(e)))) - any;
    BitShare lowDecides =
        x.hasLow() ? exponents.among(e -> allowed.applyAsInt(e) < fewPlaces).orElse(null) : null;
    IntToLongFunction fine =
        e -> Fixed.power(allowed.applyAsInt(e) + x.low().scale() - x.high().scale());
    List<Fixed> bounds = lookUp.apply(lowDecides == null ? List.of(coarse) : List.of(coarse, fine));
    planner().alarms().raise(x.high().exceeds(bounds.get(0).affine(1, any)), CAUSE);
    if (lowDecides != null) {
      BitShare where =
          Fixed.ofBits(planner(), lowDecides, exponents.like().shape()).expand(x.shape()).bits();
      planner()
          .alarms()
          .raise(planner().backend().and(List.of(where, x.fine().exceeds(bounds.get(1)))), CAUSE);
    }
  }
}
