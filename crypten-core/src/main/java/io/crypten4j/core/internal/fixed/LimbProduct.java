package io.crypten4j.core.internal.fixed;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.spi.words.layout.Bilinear;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A product of reals, rounded once and tested for overflow. Each active low limb adds a product
 * with the other operand's high limb. That of two low limbs is below the result's last digit.
 */
public record LimbProduct(Multiplication multiplication, Purpose purpose) {
  /** Decides how a product is tested. */
  public enum Purpose {
    ORDINARY,
    /**
     * In a backward pass, large products all have a low limb, and are spared what would make them
     * much dearer.
     */
    GRADIENT,
    /**
     * In decoding, one wrapped element gives a wrong token, and the right operand is large and open
     * already.
     */
    DECODING
  }

  public static final String CAUSE = "a product is out of range";

  private static final int LARGE_OPERAND = 1 << 16;
  private static final int USUAL_BITS = 16;
  private static final double LARGEST_WHOLE = 0x1p36;
  private static final long LARGEST_ROOT = 1L << 31;

  public Limbs of(Limbs left, Limbs right, int scale, Digits digits) {
    Limbs a = used(left, right).carried();
    Limbs b = used(right, left).carried();
    if (multiplication instanceof Multiplication.Summed summed
        && isLargeGradient(summed.product(), a, b)) {
      return ofLargeGradient(summed.product(), a, b, scale, digits);
    }
    Fixed main = multiplication.exact(a.high(), b.high());
    Fixed sum = main;
    if (a.hasLow()) {
      sum = sum.plus(lowTerm(a.low(), b.high(), true, main.scale()));
    }
    if (b.hasLow()) {
      sum = sum.plus(lowTerm(b.low(), a.high(), false, main.scale()));
    }
    Limbs result = Limbs.split(sum, scale, digits);
    test(new TestedProduct(multiplication, a.high(), b.high(), main, result.high()), sum);
    return result;
  }

  /**
   * Whether just one secret operand has a low limb, and neither product will be tested by its
   * residues.
   */
  private boolean isLargeGradient(Bilinear product, Limbs a, Limbs b) {
    return a.hasLow() != b.hasLow()
        && isSpared((a.hasLow() ? a : b).low())
        && a.high().known() == null
        && b.high().known() == null
        && product.resultShape(a.shape(), b.shape()).numel() > Planner.FEW_ELEMENTS;
  }

  private Limbs ofLargeGradient(Bilinear product, Limbs a, Limbs b, int scale, Digits digits) {
    Planner planner = a.planner();
    Fixed left = a.hasLow() ? a.low() : a.high();
    Fixed right = b.hasLow() ? b.low() : b.high();
    int mainScale = a.high().scale() + b.high().scale();
    int lowScale = left.scale() + right.scale();
    List<Share> both =
        planner
            .backend()
            .limbProducts(
                product,
                List.of(a.high().operand(), b.high().operand()),
                List.of(left.operand(), right.operand()),
                lowScale - mainScale);
    Shape shape = product.resultShape(a.shape(), b.shape());
    Fixed sum =
        Fixed.of(planner, both.get(0), shape, mainScale)
            .plus(Fixed.of(planner, both.get(1), shape, lowScale).withScale(mainScale));
    Limbs result = Limbs.split(sum, scale, digits);
    planner.alarms().raise(planner.backend().outOfRange(both.get(1)), CAUSE);
    planner.alarms().raise(planner.backend().outOfRange(sum.flat()), CAUSE);
    return result;
  }

  /** Whether a low limb may multiply the other operand as it is. */
  private boolean isSpared(Fixed low) {
    int bits = low.planner().fractionalBits();
    return isGradient() && bits <= USUAL_BITS && low.scale() <= 2 * bits;
  }

  /**
   * * A few ordinary weights may meet raw amounts, such as years, whose products then cancel. The
   * other operand's size is secret, so they keep all their digits, unless it is a function's
   * rounded result.
   */
  private Limbs used(Limbs x, Limbs other) {
    boolean weighs =
        multiplication instanceof Multiplication.Summed summed
            ? summed.product() instanceof Bilinear.MatrixProduct
            : !x.shape().equals(other.shape());
    return weighs
            && !isGradient()
            && x.digits() == Digits.IDLE
            && other.hasLow()
            && x.high().storedLength() <= Planner.FEW_ELEMENTS
        ? x.with(Digits.ACTIVE)
        : x.active();
  }

  /** Reals times whole numbers, which needs no rounding. Booleans cannot overflow. */
  public Limbs ofWhole(Limbs reals, Fixed whole, boolean realsFirst, boolean tested) {
    Limbs x = reals.active().carried();
    // Whole numbers are secret, so they count as the largest whose product a low limb can hold.
    Limbs result = x.mapped(limb -> exact(limb, whole, realsFirst), LARGEST_WHOLE);
    if (tested) {
      if (result.hasLow()) {
        test(product(x.low(), whole, realsFirst, result.low(), result.low()), result.low());
      }
      Fixed z = result.high();
      if (isFew(z)) {
        test(product(x.high(), whole, realsFirst, z, z), z);
        // The difference wraps around from 2^62 on, so one sign shows both ends.
        z.planner().alarms().raise(z.lessThan(-(1L << 62)).get(0), CAUSE);
      } else {
        z.planner().alarms().raise(z.planner().backend().outOfRange(z.flat()), CAUSE);
      }
    }
    return result;
  }

  /** A low limb times large values would pass the ring, so the other side is cut at the point. */
  private Fixed lowTerm(Fixed low, Fixed other, boolean lowFirst, int scale) {
    if (isSpared(low) && !mayHaveLongSums(low, other, lowFirst)) {
      return rescaled(low, other, lowFirst, scale);
    }
    long[] known = other.known();
    Fixed whole;
    Fixed fraction;
    if (known == null) {
      Share base = other.operand().base();
      Shape vector = Shape.of(base.length());
      Share.Cut cut =
          base.cutAt(
              other.scale(), () -> cut(Fixed.of(other.planner(), base, vector, other.scale())));
      whole = Fixed.of(other.planner(), cut.whole(), vector, 0).view(other.layout());
      fraction =
          Fixed.of(other.planner(), cut.fraction(), vector, cut.point()).view(other.layout());
    } else {
      int point = other.scale();
      whole = knownLike(other, Arrays.stream(known).map(word -> word >> point), 0);
      fraction =
          knownLike(other, Arrays.stream(known).map(word -> word & ((1L << point) - 1)), point);
    }
    return rescaled(low, whole, lowFirst, scale)
        .plus(exact(low, fraction, lowFirst).withScale(scale));
  }

  /**
   * As for the weights of a few raw columns. Elsewhere a line's length must stay below about 2^29.
   */
  private boolean mayHaveLongSums(Fixed low, Fixed other, boolean lowFirst) {
    return multiplication instanceof Multiplication.Summed summed
        && summed.product() instanceof Bilinear.MatrixProduct product
        && product
                .resultShape((lowFirst ? low : other).shape(), (lowFirst ? other : low).shape())
                .numel()
            <= Planner.FEW_ELEMENTS;
  }

  private static Share.Cut cut(Fixed x) {
    Fixed whole = x.withScale(0);
    return new Share.Cut(x.scale(), whole.flat(), x.minus(whole).flat());
  }

  private static Fixed knownLike(Fixed model, LongStream words, int scale) {
    return Fixed.known(model.planner(), words.toArray(), model.layout(), scale);
  }

  private Fixed rescaled(Fixed a, Fixed b, boolean inOrder, int scale) {
    Fixed exact = exact(a, b, inOrder);
    Fixed result = exact.withScale(scale);
    if (scale < exact.scale()) {
      test(product(a, b, inOrder, exact, result), exact);
    }
    return result;
  }

  private Fixed exact(Fixed a, Fixed b, boolean inOrder) {
    return inOrder ? multiplication.exact(a, b) : multiplication.exact(b, a);
  }

  private TestedProduct product(Fixed a, Fixed b, boolean inOrder, Fixed exact, Fixed result) {
    return new TestedProduct(multiplication, inOrder ? a : b, inOrder ? b : a, exact, result);
  }

  private void test(TestedProduct product, Fixed truncated) {
    Planner planner = truncated.planner();
    Fixed a = product.left();
    Fixed b = product.right();
    if (purpose == Purpose.DECODING) {
      planner.alarms().testRows(product, CAUSE);
    } else if (isFew(truncated)
        && (!isGradient() || Math.max(a.shape().numel(), b.shape().numel()) <= LARGE_OPERAND)) {
      planner.alarms().testResidues(product, CAUSE);
    } else if (isSquare(a, b)) {
      planner.alarms().raise(a.outside(LARGEST_ROOT), "a square is out of range");
    } else {
      planner.alarms().raise(planner.backend().outOfRange(truncated.flat()), CAUSE);
    }
  }

  private boolean isGradient() {
    return purpose == Purpose.GRADIENT;
  }

  private static boolean isFew(Fixed result) {
    return result.shape().numel() <= Planner.FEW_ELEMENTS;
  }

  private boolean isSquare(Fixed a, Fixed b) {
    return multiplication.equals(Multiplication.ELEMENTWISE)
        && a.operand().base().equals(b.operand().base())
        && a.layout().fingerprint() == b.layout().fingerprint();
  }
}
