package io.crypten4j.core.internal.fixed.functions;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Multiplication;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.mpc.Factors;
import io.crypten4j.core.spi.math.Logarithms;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.ArrayList;
import java.util.List;

/**
 * Sums of squares over some dimensions, and what follows from them. Each number is cut into pieces
 * whose products can be summed in a word, so the sums are exact for the smallest and the largest
 * numbers alike.
 */
public final class Moments {
  /** A mean square counts as at least this, so that a vector of zeros stays zero. */
  public static final double LEAST_EPSILON = 0x1p-52;

  /** The ladder of words reaches at least this scale. */
  private static final int FINEST_SQUARE_BITS = 60;

  /** More than rounding every term can add to a word of the ladder. */
  private static final int ROUNDING = 64;

  private static final int LONG_LINE = 64;

  private final Limbs values;

  /** They add up to the high limb, and are open already. */
  private final List<Fixed> highPieces;

  private final int count;
  private final int scale;

  /** Each sum of squares is below 2^this. */
  private final int topBits;

  /** They add up to the sums of squares, each at its own scale. */
  private final List<Fixed> terms = new ArrayList<>();

  private Moments(Limbs values, int[] dims) {
    this.values = values;
    this.count = Shapes.count(values.shape(), dims);
    this.scale = values.high().scale();
    int rawBits =
        values.shape().numel() <= Planner.FEW_ELEMENTS ? 62 : values.planner().rawBits() + 2;
    this.topBits = 2 * (rawBits - scale) + Fixed.ceilLog2(count);
    List<Fixed> pieces = pieces(values, rawBits, (61 - Fixed.ceilLog2(count)) / 2);
    this.highPieces = pieces.subList(values.hasLow() ? 1 : 0, pieces.size());
    for (int i = 0; i < pieces.size(); i++) {
      for (int j = 0; j <= i; j++) {
        Fixed sum = sumOfProducts(pieces.get(i), pieces.get(j), dims);
        terms.add(i == j ? sum : sum.relabelled(sum.scale() - 1));
      }
    }
  }

  /**
   * Long lines are multiplied as matrices, for which a dealer corrects each sum and not each term.
   */
  private Fixed sumOfProducts(Fixed a, Fixed b, int[] dims) {
    if (count < LONG_LINE || dims[0] != a.shape().rank() - dims.length) {
      return a.times(b).sum(dims);
    }
    int lines = a.shape().numel() / count;
    return new Multiplication.Summed(new Bilinear.MatrixProduct())
        .exact(
            a.dense().view(Layout.dense(Shape.of(lines, 1, count))),
            b.dense().view(Layout.dense(Shape.of(lines, count, 1))))
        .view(Layout.dense(Shapes.collapsed(a.shape(), dims)));
  }

  /** Pieces of at most this many bits that add up to x. */
  private static List<Fixed> pieces(Limbs x, int rawBits, int width) {
    List<Fixed> pieces = new ArrayList<>();
    Fixed high = x.high();
    if (x.hasLow()) {
      // After centring, it may be a few last places.
      pieces.add(x.low().withScale(Math.min(x.low().scale(), high.scale() + width - 2)));
    }
    Fixed rest = high;
    for (int dropped = width - 1; dropped < rawBits; dropped += width - 1) {
      Fixed upper = high.withScale(high.scale() - dropped);
      pieces.add(rest.minus(upper));
      rest = upper;
    }
    pieces.add(rest);
    return pieces;
  }

  public static Moments aboutZero(Limbs x, int[] dims) {
    return new Moments(x.carried(), dims);
  }

  /** The mean has all the digits of x, so that equal values give exact zeros. */
  public static Moments aboutMean(Limbs x, int[] dims) {
    Limbs carried = x.carried();
    return new Moments(carried.minus(mean(carried, dims, Digits.LATENT)), dims);
  }

  /** The mean, even where the sum is too large for a word. */
  public static Limbs mean(Limbs x, int[] dims, Digits digits) {
    Planner planner = x.planner();
    int count = Shapes.count(x.shape(), dims);
    int scale = x.high().scale();
    int dropped = Math.max(0, Fixed.ceilLog2(count) + planner.rawBits() - 62);
    Fixed sum = x.high().sum(dims);
    Fixed near =
        (dropped == 0 ? sum : x.high().withScale(scale - dropped).sum(dims))
            .times(1.0 / count, scale);
    // Modulo 2^64, what the estimate leaves of the sum is exact.
    Fixed rest = sum.minus(near.affine(count, 0));
    int finest = Math.max(scale, planner.finestBits());
    Fixed correction =
        (x.hasLow() ? rest.plus(x.low().sum(dims)) : rest).times(1.0 / count, finest);
    if (scale != planner.fractionalBits()) {
      return Limbs.of(near.plus(correction.withScale(scale)));
    }
    return dropped == 0
        ? Limbs.of(near, () -> correction, digits)
        : Limbs.loose(near, () -> correction, digits).carried();
  }

  /** The sums plus a public number, modulo 2^64 at a scale. */
  private Fixed word(int wordScale, double added) {
    return terms.stream()
        .map(term -> term.withScale(wordScale))
        .reduce(Fixed::plus)
        .orElseThrow()
        .affine(1, Math.round(Math.scalb(added, wordScale)));
  }

  private Magnitude magnitude(double added) {
    List<Fixed> ladder = new ArrayList<>();
    for (int rung = 61 - topBits;
        rung < FINEST_SQUARE_BITS + Magnitude.LADDER_STEP;
        rung += Magnitude.LADDER_STEP) {
      ladder.add(word(rung, added));
    }
    return Magnitude.ofLadder(ladder);
  }

  /** The sum of squares over the divisor, which raises the alarm from {@code 2^limitBits} on. */
  public Limbs meanSquare(double divisor, int limitBits, Digits digits) {
    Planner planner = values.planner();
    double limit = Math.scalb(divisor, limitBits);
    int widest = 60 - Math.getExponent(limit);
    // Each word that passes its test shows that the next has not wrapped around.
    for (int rung = 61 - topBits; rung < widest; rung += Magnitude.LADDER_STEP) {
      testBelow(word(rung, 0), limit);
    }
    Fixed coarse = word(widest, 0);
    testBelow(coarse, limit);
    int finest = Math.max(scale, planner.finestBits());
    Fixed rest = word(Math.min(widest + Magnitude.LADDER_STEP, finest), 0).minus(coarse);
    Fixed high = anyTimes(coarse, 1 / divisor, scale);
    Fixed low =
        anyTimes(coarse, 1 / divisor, finest).plus(anyTimes(rest, 1 / divisor, finest)).minus(high);
    return scale == planner.fractionalBits()
        ? Limbs.loose(high, () -> low, digits).carried()
        : Limbs.of(high.plus(low.withScale(scale)));
  }

  private static void testBelow(Fixed word, double limit) {
    word.planner()
        .alarms()
        .raise(word.outside(word.raw(limit) + ROUNDING), "a mean square is out of range");
  }

  private static Fixed anyTimes(Fixed x, double factor, int scale) {
    return x.times(Factors.of(Math.scalb(factor, scale - x.scale())).unbounded(), scale);
  }

  /** The root of the sum of squares over the divisor. */
  public Limbs rootMeanSquare(double divisor, Digits digits) {
    return Floating.power(magnitude(0), Magnitude.Of.SQRT, 1 / Math.sqrt(divisor))
        .value(scale, digits);
  }

  /** The logarithm of the sum of squares. */
  public Fixed logarithm() {
    Magnitude magnitude = magnitude(0);
    long floor = (long) Math.scalb(Logarithms.OF_ZERO, scale);
    return Powers.log(magnitude, scale)
        .plus(magnitude.ofExponent(scale, e -> -floor))
        .affine(1, floor);
  }

  /** The values over the root of their mean square plus epsilon, and one over that root. */
  public record Standardised(Limbs values, Floating inverse) {}

  public Standardised standardised(double epsilon) {
    Floating inverse =
        Floating.power(
            magnitude(Math.max(epsilon, LEAST_EPSILON) * count),
            Magnitude.Of.RSQRT,
            Math.sqrt(count));
    // No result exceeds the root of the count.
    return new Standardised(
        inverse.boundedTimes(values, highPieces, (Fixed.ceilLog2(count) + 1) / 2, scale), inverse);
  }
}
