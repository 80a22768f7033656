package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Bound;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.mpc.Factors;
import io.crypten4j.core.spi.tensor.Encoding;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.SmallValues;
import io.crypten4j.core.spi.words.layout.Layout;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Products of a secret and public numbers, element by element. */
final class PublicFactors {
  /** A larger factor would bring rounded-off digits into view. */
  private static final double MAGNIFYING = 0x1p8;

  private PublicFactors() {}

  static Limbs times(Operation call, Secret x, Plain factor, Shape shape) {
    if (factor.dtype() == DType.REAL && x.dtype() != DType.BOOL) {
      return timesReals(
          call,
          x,
          Encoding.reals("mul", factor, 62 - call.scale(DType.REAL)),
          factor,
          shape,
          false);
    }
    if (factor.dtype() == DType.REAL) {
      Fixed bits = x.fixed();
      return call.limbs(factor, call.scale(DType.REAL))
          .moved(bits::timesKnown)
          .with(ResultDigits.ofProduct(x, factor, shape));
    }
    Fixed whole = call.fixed(factor, 0);
    if (x.dtype() != DType.REAL) {
      return Limbs.of(x.fixed().timesKnown(whole));
    }
    double[] sizes = Arrays.stream(factor.storage()).asDoubleStream().map(Math::abs).toArray();
    testRange(x.limbs(), sizes, 0, factor.layout());
    UnaryOperator<Fixed> map = limb -> limb.timesKnown(whole);
    double largest = Arrays.stream(sizes).max().orElse(0);
    Limbs limbs = x.limbs();
    boolean magnifies =
        largest > (limbs.digits() == Digits.LATENT ? MAGNIFYING : harmless(call.planner()));
    return largest <= 1
        ? limbs.moved(limb -> map.apply(limb).within(limb.bound()))
        : (magnifies ? limbs.activated() : limbs).mapped(map, largest).with(limbs.digits());
  }

  /**
   * The factors are not rounded to fixed point, so even tiny ones keep their digits.
   *
   * @param factors in the order of the storage of {@code like}
   * @param shrinks whether the dealer knows that none is above 1
   */
  static Limbs timesReals(
      Operation call, Secret secret, double[] factors, Plain like, Shape shape, boolean shrinks) {
    Planner planner = call.planner();
    int scale = call.scale(DType.REAL);
    Layout layout = like.layout();
    Limbs x = secret.limbs().expand(shape);
    Digits digits =
        factors.length > SmallValues.HANDFUL
                && Arrays.stream(factors)
                    .allMatch(factor -> Math.abs(Math.scalb(factor, scale)) < SmallValues.SMALL)
            ? Digits.SMALL
            : ResultDigits.ofProduct(secret, like, secret.shape());
    testRange(x, factors, scale - x.high().scale(), layout);
    BiFunction<Fixed, Integer, Fixed> times =
        (limb, bits) -> scaled(limb, factors, layout, bits, Factors::unbounded);
    double largest = Arrays.stream(factors).map(Math::abs).max().orElse(0);
    // Among three or more holders, one rounding is right only for results in range.
    boolean inTwoSteps =
        planner.backend().schedule().parties() > 2 && shape.numel() <= Planner.FEW_ELEMENTS;
    boolean allDigits = digits.isActive() || (largest > harmless(planner) && x.hasLow());
    boolean mayBeTiny = scale == planner.fractionalBits() && x.digits() == Digits.LATENT;
    if (scale == planner.fractionalBits() && (allDigits || inTwoSteps)) {
      Limbs used = allDigits || mayBeTiny ? x.activated() : Limbs.of(x.high());
      return used.scaled(
              high -> times.apply(high, scale), times, largest, digits.atLeast(Digits.ACTIVE))
          .with(digits);
    }
    // With fewer guard bits, three or more holders would now and then miss by just over one unit.
    UnaryOperator<Factors> guard =
        given ->
            scale == planner.fractionalBits()
                ? given.exactTo(scale)
                : given.reaching(planner.rawBits());
    UnaryOperator<Fixed> coarse = high -> scaled(high, factors, layout, scale, guard);
    if (shrinks && scale == planner.fractionalBits() && !x.digits().isActive()) {
      // Among three or more holders, the fraction's product ends in a truncation.
      Bound bound = x.high().bound().plus(Bound.NONE.truncated(scale));
      return x.scaled(high -> coarse.apply(high).within(bound), times, largest, digits);
    }
    if (mayBeTiny) { // Zeros add no second rounding, and take the same step, so the dealer cannot
      // tell the size.
      double[] magnifying = largest > MAGNIFYING ? factors : new double[factors.length];
      Limbs roomy = x.carriedFor(largest);
      Fixed rest = scaled(roomy.low(), magnifying, layout, scale, guard);
      return roomy.scaled(high -> coarse.apply(high).plus(rest), times, largest, digits);
    }
    return (x.digits().isActive() ? x.carried() : x).scaled(coarse, times, largest, digits);
  }

  private static Fixed scaled(
      Fixed x, double[] factors, Layout layout, int scale, UnaryOperator<Factors> guard) {
    Factors stored =
        guard.apply(
            Factors.of(
                Arrays.stream(factors).map(f -> Math.scalb(f, scale - x.scale())).toArray()));
    if (factors.length == 1 && layout.numel() == 1) {
      return x.times(stored, scale);
    }
    Layout view = layout.expand(x.shape());
    Factors each =
        new Factors(view.read(stored.whole()), view.read(stored.fraction()), stored.resultBits());
    return x.with(x.planner().backend().scale(x.flat(), each), scale);
  }

  /** No factor up to this size takes a value in range beyond the ring. */
  private static double harmless(Planner planner) {
    return Math.scalb(1.0, planner.fractionalBits());
  }

  private static void testRange(Limbs x, double[] factors, int gainedBits, Layout layout) {
    Planner planner = x.planner();
    if (Arrays.stream(factors).allMatch(factor -> Math.abs(factor) <= harmless(planner))) {
      return;
    }
    long[] bounds =
        Arrays.stream(factors)
            .mapToLong(
                factor ->
                    (long) Math.min(0x1p62, Math.scalb(1 / Math.abs(factor), 62 - gainedBits)))
            .toArray();
    planner
        .alarms()
        .raise(
            x.rounded().exceeds(Fixed.known(planner, bounds, layout, 0)),
            "a product is out of range");
  }
}
