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

  private Division() {}

  /** The bits that are free above a shifted numerator, which is up to four times the result. */
  private static int headroom(Fixed x) {
    return 59 - x.machine().rawBits();
  }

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
    Fixed high = inverse.withScale(headroom(a) - 1);
    Fixed low = inverse.withScale(2 * headroom(a) - 1).minus(high);
    return shifted.times(high).withScale(scale).plus(shifted.times(low).withScale(scale));
  }

  /**
   * {@code a / 2^e}. A secret shift to the right is a public one that goes too far, followed by a
   * secret shift to the left within the headroom. So each group of exponents has its own
   * truncation.
   */
  private static Fixed shift(Fixed a, Magnitude magnitude, int scale) {
    int headroom = headroom(a);
    int gained = scale - a.scale() + headroom;
    int groups = group(gained - magnitude.highestExponent(), headroom) + 1;
    List<IntToLongFunction> tables =
        IntStream.range(0, groups)
            .<IntToLongFunction>mapToObj(
                k ->
                    e ->
                        group(gained - e, headroom) == k
                            ? Magnitude.power(gained - e + headroom * k)
                            : 0)
            .toList();
    List<Fixed> factors = magnitude.ofExponent(0, tables);
    Fixed sum = a.times(factors.get(0));
    for (int k = 1; k < groups; k++) {
      sum =
          sum.plus(
              a.withScale(a.scale() - headroom * k).relabelled(a.scale()).times(factors.get(k)));
    }
    return sum.relabelled(scale + headroom).withScale(scale);
  }

  private static int group(int shift, int headroom) {
    return shift >= 0 ? 0 : -Math.floorDiv(shift, headroom);
  }
}
