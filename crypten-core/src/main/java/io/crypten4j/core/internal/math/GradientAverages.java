package io.crypten4j.core.internal.math;

import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Linear;
import java.util.List;

/**
 * Adam's running averages of a gradient and of its square. The squares span more bits than a word
 * has, so small and large gradients are averaged apart, each at its own scale, and the two add up.
 * Every raw square stays within 2^46, and the mean within 2^47.
 */
public record GradientAverages(Fixed mean, Fixed smallSquares, Fixed largeSquares) {
  /** The fractional bits of {@link #direction}. */
  private static final int DIRECTION_BITS = 20;

  /** Raw gradients are small below 2^SMALL_BITS, and saturate at 2^LIMIT_BITS. */
  private static final int SMALL_BITS = 17;

  private static final int LIMIT_BITS = 33;

  /** What the squares keep below a small square's last place. */
  private static final int GUARD_BITS = 12;

  /** What the mean keeps below a gradient's last place: all that fits beside a weight. */
  private static final int MEAN_GUARD_BITS = 14;

  /** A large gradient's square has twice so many bits fewer than a small one's. */
  private static final int GAP_BITS = LIMIT_BITS - SMALL_BITS;

  private static final int WEIGHT_BITS = 14;

  /** The scale at which gradients are read. */
  private static int scale(Machine machine) {
    return Math.max(16, Math.min(18, machine.fractionalBits()));
  }

  public static int meanScale(Machine machine) {
    return scale(machine) + MEAN_GUARD_BITS;
  }

  public static int smallScale(Machine machine) {
    return 2 * scale(machine) + GUARD_BITS;
  }

  public static int largeScale(Machine machine) {
    return smallScale(machine) - 2 * GAP_BITS;
  }

  public static double smallLimit(Machine machine) {
    return Math.scalb(1.0, SMALL_BITS - scale(machine));
  }

  public static double limit(Machine machine) {
    return Math.scalb(1.0, LIMIT_BITS - scale(machine));
  }

  /** The averages after one more gradient, which has these weights in them. */
  public GradientAverages with(Fixed gradient, double meanWeight, double squareWeight) {
    Machine machine = gradient.machine();
    Linear linear = machine.linear();
    Fixed g = gradient.withScale(scale(machine));
    long limit = 1L << LIMIT_BITS;
    List<Bits> below = g.below(-limit, -(1L << SMALL_BITS), 1L << SMALL_BITS, limit);
    Fixed side =
        Fixed.ofBits(machine, linear.not(below.get(3)), g.shape())
            .minus(Fixed.ofBits(machine, below.get(0), g.shape()));
    Fixed saturated =
        g.keptWhere(linear.xor(below.get(0), below.get(3)))
            .plus(side.affine(limit, 0).relabelled(g.scale()));
    Fixed small = g.keptWhere(linear.xor(below.get(1), below.get(2)));
    Fixed large = saturated.minus(small).withScale(g.scale() - (LIMIT_BITS - 30));
    return new GradientAverages(
        moved(mean, saturated, meanWeight),
        moved(smallSquares, small.times(small), squareWeight),
        moved(largeSquares, large.times(large), squareWeight));
  }

  /**
   * The weight is a whole number over a power of two. Then the only rounding is a truncation, which
   * leaves a zero exactly zero and takes no average of squares below it.
   */
  private static Fixed moved(Fixed average, Fixed latest, double weight) {
    int shift = WEIGHT_BITS - 1 - Math.getExponent(weight);
    // From one limit to the other the mean changes by 2^48, and the product must stay below 2^62.
    long whole = Math.min(Math.round(Math.scalb(weight, shift)), (1L << WEIGHT_BITS) - 1);
    Fixed change = latest.withScale(average.scale()).minus(average);
    return average.plus(
        change.affine(whole, 0).relabelled(average.scale() + shift).withScale(average.scale()));
  }

  /**
   * {@code mean / (sqrt(squares) + epsilon)}. Where the squares do not fit one word at the finer
   * scale, all three terms shrink by one factor, which leaves the quotient as it is.
   */
  public Fixed direction(double epsilon) {
    Bits fits = largeSquares.below(1L << (60 - 2 * GAP_BITS)).get(0);
    // One more in the last place keeps a mean from being divided by squares that rounded to zero.
    Fixed fine = smallSquares.plus(largeSquares).affine(1, 1);
    Fixed squares = either(fits, fine, largeSquares.relabelled(fine.scale()));
    Fixed numerator =
        either(fits, mean, mean.withScale(mean.scale() - GAP_BITS).relabelled(mean.scale()));
    Fixed root = Powers.sqrt(squares, 1, fine.scale() / 2 + GUARD_BITS);
    long added = root.raw(epsilon);
    Fixed offset =
        Fixed.ofBits(root.machine(), fits, root.shape())
            .affine(added - (added >> GAP_BITS), added >> GAP_BITS)
            .relabelled(root.scale());
    return Division.divide(numerator, root.plus(offset), DIRECTION_BITS);
  }

  private static Fixed either(Bits first, Fixed a, Fixed b) {
    return b.plus(a.minus(b).keptWhere(first));
  }
}
