package io.crypten4j.core.internal.math;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.protocol.Bits;

/**
 * Division by a secret. A reciprocal rounded to the usual scale would have lost its digits, so the
 * numerator is shifted by the divisor's exponent, and then multiplied by one over its mantissa.
 */
public final class Division {
  private Division() {}

  /** Dividing by zero gives zero. */
  public static Limbs divide(Limbs a, Limbs b, int scale, Digits digits) {
    Shape shape = Shapes.broadcast("div", a.shape(), b.shape());
    Bits negative = b.below(0).get(0);
    Floating inverse =
        Floating.power(Magnitude.of(b.negatedWhere(negative)), Magnitude.Of.RECIPROCAL, 1);
    Bits flip = Fixed.ofBits(b.machine(), negative, b.shape()).expand(shape).bits();
    return inverse.times(a.carried().expand(shape).negatedWhere(flip), scale, digits);
  }
}
