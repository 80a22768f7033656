package io.crypten4j.core.internal.math;

import io.crypten4j.core.internal.layout.Shapes;

/**
 * Sums of squares over some dimensions, and what follows from them. Each square loses only as many
 * bits as the sum needs to stay in the ring, so small variances keep their digits and large ones
 * fit.
 */
public final class Moments {
  /** The most significant bits that one over a standard deviation gets. */
  private static final int INVERSE_BITS = 24;

  private final Fixed values;

  /** {@code values} is the true numbers times this, which lies in (1/2, 1]. */
  private final double shrink;

  private final int count;
  private final Fixed squares;

  private Moments(Fixed values, double shrink, int[] dims) {
    this.values = values;
    this.shrink = shrink;
    this.count = Shapes.count(values.shape(), dims);
    // An even scale suits the square root.
    int dropped = (Fixed.ceilLog2(count) + 1) / 2 * 2;
    this.squares = values.times(values).withScale(2 * values.scale() - dropped).sum(dims);
  }

  public static Moments aboutZero(Fixed x, int[] dims) {
    return new Moments(x, 1, dims);
  }

  /** Subtracts the mean without rounding it first, so that equal values give exact zeros. */
  public static Moments aboutMean(Fixed x, int[] dims) {
    int count = Shapes.count(x.shape(), dims);
    int bits = Fixed.ceilLog2(count);
    Fixed centred =
        x.affine(count, 0).minus(x.sum(dims)).relabelled(x.scale() + bits).withScale(x.scale());
    return new Moments(centred, Math.scalb((double) count, -bits), dims);
  }

  /** The sum of squares over the divisor. */
  public Fixed meanSquare(double divisor) {
    return squares.times(1 / (divisor * shrink * shrink), values.scale());
  }

  /** The root of {@link #meanSquare}. */
  public Fixed rootMeanSquare(double divisor) {
    return Powers.sqrt(squares, 1 / (Math.sqrt(divisor) * shrink), values.scale());
  }

  /** The values over the root of their mean square plus epsilon, and one over that root. */
  public record Standardised(Fixed values, Fixed inverse, double inverseGain) {}

  public Standardised standardised(double epsilon) {
    long added = Math.max(1, squares.raw(epsilon * count * shrink * shrink));
    Magnitude magnitude = Magnitude.of(squares.affine(1, added));
    double gain = Math.sqrt(count);
    // No result exceeds the root of the count, and that bounds the bits of the product.
    int factorScale = magnitude.highestExponent() / 2 - Math.getExponent(gain) - 1;
    int bits = Math.min(INVERSE_BITS, 60 - values.scale() - factorScale - Math.getExponent(gain));
    Fixed inverse = Powers.unrounded(magnitude, Magnitude.Of.RSQRT, gain, bits);
    return new Standardised(values.times(inverse).withScale(values.scale()), inverse, shrink);
  }
}
