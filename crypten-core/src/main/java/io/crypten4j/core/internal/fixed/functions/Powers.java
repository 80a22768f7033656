package io.crypten4j.core.internal.fixed.functions;

import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.fixed.functions.Magnitude.Of;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.spi.math.Logarithms;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/** The reciprocal, roots and logarithm, over the whole range. */
public final class Powers {

  private static final int MANTISSA_BITS = 26;

  private Powers() {}

  /** Zero gives zero. */
  public static Fixed reciprocal(Fixed x, int scale) {
    BitShare negative = x.lessThan(0).get(0);
    return rounded(
        x.negatedWhere(negative),
        scale + 2,
        Of.RECIPROCAL,
        1,
        scale,
        factor -> factor.negatedWhere(negative));
  }

  /** {@code gain * sqrt(x)}, and zero where x is negative. */
  public static Fixed sqrt(Fixed x, double gain, int scale) {
    return rounded(x, Magnitude.NO_LIMIT, Of.SQRT, gain, scale, factor -> factor);
  }

  /** Zero where x is not positive. */
  public static Fixed rsqrt(Fixed x, int scale) {
    return rounded(x, Magnitude.NO_LIMIT, Of.RSQRT, 1, scale, factor -> factor);
  }

  /** Zero gives zero. This and the next two keep the digits of small results too. */
  public static Limbs reciprocal(Limbs x, Digits digits) {
    BitShare negative = x.lessThan(0).get(0);
    return Floating.power(Magnitude.of(x.negatedWhere(negative)), Of.RECIPROCAL, 1)
        .value(x.high().scale(), digits)
        .negatedWhere(negative);
  }

  public static Limbs sqrt(Limbs x, Digits digits) {
    return Floating.power(Magnitude.of(x), Of.SQRT, 1).value(x.high().scale(), digits);
  }

  public static Limbs rsqrt(Limbs x, Digits digits) {
    return Floating.power(Magnitude.of(x), Of.RSQRT, 1).value(x.high().scale(), digits);
  }

  public static Fixed log(Limbs x, int scale) {
    return x.hasLow() ? log(Magnitude.of(x), scale) : log(x.high(), scale);
  }

  public static Fixed log(Fixed x, int scale) {
    StagedMagnitude staged = StagedMagnitude.of(x, Magnitude.NO_LIMIT).orElse(null);
    if (staged == null) {
      return log(Magnitude.of(x), scale);
    }
    long floor = logFloor();
    StagedMagnitude.Parts parts = staged.lookUp(e -> logOfPower(e) - floor, Powers::logOfPower);
    Fixed whole = parts.coarse().plus(parts.fine()).relabelled(Series.SCALE);
    return Of.LOG.of(x.with(parts.mantissa(), 0), 1).plus(whole).affine(1, floor).withScale(scale);
  }

  static Fixed log(Magnitude magnitude, int scale) {
    long floor = logFloor();
    Fixed whole = magnitude.ofExponent(Series.SCALE, e -> logOfPower(e) - floor);
    return magnitude.ofMantissa(Of.LOG, 1).plus(whole).affine(1, floor).withScale(scale);
  }

  /**
   * Where there is no exponent the mantissa is zero, so the floor makes up for the series there.
   */
  private static long logFloor() {
    return Math.round(Math.scalb(Logarithms.FLOOR - Of.LOG.series().atZero(), Series.SCALE));
  }

  private static long logOfPower(int e) {
    return Math.round(Math.scalb(e * StrictMath.log(2), Series.SCALE));
  }

  /**
   * A power that is not rounded, so that even the smallest results keep {@code bits} significant
   * bits.
   */
  static Fixed unrounded(Magnitude magnitude, Of function, double gain, int bits) {
    int gainExponent = Math.getExponent(gain) + 1;
    int factorScale = -exponent(function, magnitude.highestExponent()) - gainExponent;
    Fixed factor =
        magnitude.ofExponent(
            factorScale, e -> Fixed.power(exponent(function, e) + gainExponent + factorScale));
    return magnitude
        .ofMantissa(function, Math.scalb(gain, -gainExponent))
        .withScale(bits)
        .times(factor);
  }

  private static Fixed rounded(
      Fixed x, int limitExponent, Of function, double gain, int scale, UnaryOperator<Fixed> sign) {
    return StagedMagnitude.of(x, limitExponent)
        .flatMap(staged -> rounded(staged, x, function, gain, scale, sign))
        .orElseGet(() -> rounded(Magnitude.of(x, limitExponent), function, gain, scale, sign));
  }

  /** Empty if a result might be out of range, or the mantissa would have to lose bits. */
  private static Optional<Fixed> rounded(
      StagedMagnitude staged,
      Fixed x,
      Of function,
      double gain,
      int scale,
      UnaryOperator<Fixed> sign) {
    int gainExponent = Math.getExponent(Math.nextDown(gain)) + 1;
    int fineSpan = exponent(function, StagedMagnitude.STEP - 2);
    int leastFine = Math.min(0, fineSpan);
    IntUnaryOperator least = e -> exponent(function, e) + leastFine + gainExponent;
    int factorScale =
        Math.min(
            scale + 2 + Math.abs(fineSpan),
            -Arrays.stream(staged.coarseExponents()).map(least).min().orElseThrow());
    int resultBits =
        Math.max(
                exponent(function, staged.lowestExponent()),
                exponent(function, staged.highestExponent()))
            + gainExponent
            + 1;
    if (resultBits > resultLimit(x.planner(), scale)
        || 61 - factorScale - resultBits < MANTISSA_BITS) {
      return Optional.empty();
    }
    StagedMagnitude.Parts parts =
        staged.lookUp(
            e -> Fixed.power(least.applyAsInt(e) + factorScale),
            e -> Fixed.power(exponent(function, e) - leastFine));
    Fixed factor = sign.apply(parts.coarse()).times(parts.fine()).relabelled(factorScale);
    Fixed mantissa = function.of(x.with(parts.mantissa(), 0), Math.scalb(gain, -gainExponent));
    return Optional.of(mantissa.withScale(MANTISSA_BITS).times(factor).withScale(scale));
  }

  private static int resultLimit(Planner planner, int scale) {
    return Math.min(46 - scale, planner.rangeBits());
  }

  private static Fixed rounded(
      Magnitude magnitude, Of function, double gain, int scale, UnaryOperator<Fixed> sign) {
    int gainExponent = Math.getExponent(Math.nextDown(gain)) + 1;
    int one = exponent(function, magnitude.lowestExponent()) + gainExponent;
    int other = exponent(function, magnitude.highestExponent()) + gainExponent;
    // Results below a quarter of the last place are dropped, and what that saves goes to the
    // mantissa.
    int factorScale = Math.min(scale + 2, -Math.min(one, other));
    Fixed factor =
        magnitude.ofExponent(
            factorScale, e -> Fixed.power(exponent(function, e) + gainExponent + factorScale));
    int resultBits = Math.min(Math.max(one, other) + 1, resultLimit(factor.planner(), scale));
    magnitude
        .exponents()
        .among(e -> exponent(function, e) + gainExponent > resultBits)
        .ifPresent(beyond -> factor.planner().alarms().raise(beyond, Floating.CAUSE));
    int bits = Math.min(MANTISSA_BITS, 61 - factorScale - resultBits);
    Fixed mantissa =
        magnitude.ofMantissa(function, Math.scalb(gain, -gainExponent)).withScale(bits);
    return mantissa.times(sign.apply(factor)).withScale(scale);
  }

  /** The exponent of the function's value at {@code 2^e}. */
  static int exponent(Of function, int e) {
    return function == Of.RECIPROCAL ? -e : function == Of.SQRT ? e / 2 : -e / 2;
  }
}
