package io.crypten4j.core.internal.math;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.protocol.Bits;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Division by a secret. A reciprocal rounded to the usual scale would have lost its digits, so the
 * numerator is shifted by the divisor's exponent, and then multiplied by one over its mantissa.
 */
public final class Division {
  /**
   * The bits that are free above a shifted numerator, which is up to four times a 46-bit result.
   */
  private static final int HEADROOM = 13;

  private static final int HIGH_BITS = 12;
  private static final int ALL_BITS = 25;

  private Division() {}

  /** Dividing by zero gives zero. */
  public static Fixed divide(Fixed a, Fixed b, int scale) {
    Shape shape = Shapes.broadcast("div", a.shape(), b.shape());
    Bits negative = b.below(0).get(0);
    Magnitude magnitude = Magnitude.of(b.negatedWhere(negative));
    Bits flip = Fixed.ofBits(b.machine(), negative, b.shape()).expand(shape).bits();
    Fixed shifted = shift(a.expand(shape).negatedWhere(flip), magnitude, scale);
    // The mantissa's reciprocal has more bits than fit beside the numerator, so it comes in two
    // parts.
    Fixed inverse = magnitude.ofMantissa(Magnitude.Of.RECIPROCAL, 1);
    Fixed high = inverse.withScale(HIGH_BITS);
    Fixed low = inverse.withScale(ALL_BITS).minus(high);
    return shifted.times(high).withScale(scale).plus(shifted.times(low).withScale(scale));
  }

  /**
   * {@code a / 2^e}. A secret shift to the right is a public one that goes too far, followed by a
   * secret shift to the left within the headroom. So each group of exponents has its own
   * truncation.
   */
  private static Fixed shift(Fixed a, Magnitude magnitude, int scale) {
    int gained = scale - a.scale() + HEADROOM;
    int groups = group(gained - magnitude.highestExponent()) + 1;
    List<IntToLongFunction> tables =
        IntStream.range(0, groups)
            .<IntToLongFunction>mapToObj(
                k -> e -> group(gained - e) == k ? Magnitude.power(gained - e + HEADROOM * k) : 0)
            .toList();
    List<Fixed> factors = magnitude.ofExponent(0, tables);
    Fixed sum = a.times(factors.get(0));
    for (int k = 1; k < groups; k++) {
      sum =
          sum.plus(
              a.withScale(a.scale() - HEADROOM * k).relabelled(a.scale()).times(factors.get(k)));
    }
    return sum.relabelled(scale + HEADROOM).withScale(scale);
  }

  private static int group(int shift) {
    return shift >= 0 ? 0 : -Math.floorDiv(shift, HEADROOM);
  }
}
