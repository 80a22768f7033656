package io.crypten4j.nn.onnx.internal.ml.cells;

import java.math.BigDecimal;
import java.util.stream.IntStream;

/**
 * How a linear model multiplies, whatever the sizes of its weights and its inputs. An input is cut
 * into short digits. For each digit a weight has a whole number of steps of 2^-16, whose products
 * may wrap around on the way to their sum, and a fraction of a step, whose products cannot.
 */
public final class SplitWeights {
  public static final int WHOLE_BITS = 16;

  private static final int DIGIT_BITS = 19;
  private static final int DIGITS = 5;

  private SplitWeights() {}

  /** Digit k of an input counts steps of {@code 2^-digitBits()[k]}. */
  public static int[] digitBits() {
    return IntStream.range(0, DIGITS)
        .map(k -> CellWords.FINE_BITS - DIGIT_BITS * (DIGITS - 1 - k))
        .toArray();
  }

  /** The fractional bits with which so many products of digits and fractions stay below 2^62. */
  public static int fractionBits(int terms) {
    return 61 - DIGIT_BITS - (Integer.SIZE - Integer.numberOfLeadingZeros(terms));
  }

  /** A weight's whole steps, modulo 2^64. */
  public static long whole(double weight) {
    double steps = Math.rint(Math.scalb(weight, WHOLE_BITS));
    if (!Double.isFinite(steps)) {
      throw new IllegalArgumentException("one of its numbers is NaN or infinite");
    }
    return Math.abs(steps) < 0x1p62 ? (long) steps : new BigDecimal(steps).longValue();
  }

  /** The rest of it, in a sum of so many terms. */
  public static long fraction(double weight, int terms) {
    double steps = Math.scalb(weight, WHOLE_BITS);
    return Math.round(Math.scalb(steps - Math.rint(steps), fractionBits(terms)));
  }
}
