package io.crypten4j.core.internal.fixed.shallow;

import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.mpc.BitShare;

/**
 * Rows over their root mean square, times a gain, in eight rounds between two parties. Small rows
 * and large ones are both worked out, at scales that suit them, and one of the two comes to zero.
 * The gain is applied while the root is being found.
 */
public final class ShallowNorm {
  /** The least epsilon that this form can add. */
  public static final double LEAST_EPSILON = 0x1p-24;

  /** The longest row. */
  public static final int MAX_LENGTH = 1 << 14;

  private static final int FINE = 24;
  private static final int COARSE = 12;
  private static final int PRODUCT = 48;
  private static final int GAIN = 20;

  /** A row whose sum of squares is below 2^this is small. */
  private static final int SMALL_BITS = 10;

  private static final double LARGEST_SUM = 0x1p36;
  private static final double LARGEST_VALUE = 0x1p20;
  private static final double LARGEST_GAIN = 250;

  private final Fixed x;
  private final boolean centred;
  private final int length;
  private final double added;

  /** The rows have twice the usual scale. Epsilon is at most 2^-6. */
  public ShallowNorm(Fixed rows, boolean centred, double epsilon) {
    this.x = rows;
    this.centred = centred;
    this.length = rows.shape().size(1);
    this.added = epsilon * length;
  }

  /** The result, not yet rounded. */
  public Fixed times(Limbs gain) {
    Fixed factor = gain.digits().isActive() ? gain.rounded(GAIN) : gain.high();
    double root = Math.sqrt(length);
    // No standardised value exceeds that root.
    NarrowRanges.requireWithin(
        factor, Math.min(LARGEST_GAIN, Math.scalb(0.99 / root, 62 - PRODUCT)));
    NarrowRanges.requireWithin(
        x, centred ? Math.min(LARGEST_VALUE, 0x1p30 / length) : LARGEST_VALUE);
    NarrowRanges.requireWithin(sumOfSquares(deviations(0)), LARGEST_SUM);

    InversePower ofLarge =
        new InversePower(
            sumOfSquares(deviations(COARSE)), SMALL_BITS, 1 << SMALL_BITS, 1.5 * LARGEST_SUM, 0);
    Fixed fine = deviations(FINE);
    int lowest = Math.min(SMALL_BITS - 2, Math.getExponent(added) & -InversePower.STEP);
    InversePower ofSmall = new InversePower(sumOfSquares(fine), lowest, 0, 4 << SMALL_BITS, 0);

    BitShare isSmall =
        Fixed.ofBits(x.planner(), ofLarge.isBelowFloor(), x.shape().with(1, 1))
            .expand(x.shape())
            .bits();
    Fixed small = fine.times(factor).withScale(FINE).keptWhere(isSmall);
    Fixed large = deviations(NarrowRanges.SCALE).times(factor).withScale(NarrowRanges.SCALE);
    return small
        .times(ofSmall.inverseRoot(root, PRODUCT - FINE))
        .plus(large.times(ofLarge.inverseRoot(root, PRODUCT - NarrowRanges.SCALE)));
  }

  /** The rows and their means are rounded in the same round. */
  private Fixed deviations(int scale) {
    Fixed rounded = x.withScale(scale);
    return centred ? rounded.minus(x.sum(1).times(1.0 / length, scale)) : rounded;
  }

  private Fixed sumOfSquares(Fixed rows) {
    Fixed sums = rows.times(rows).sum(1);
    return sums.affine(1, sums.raw(added));
  }
}
