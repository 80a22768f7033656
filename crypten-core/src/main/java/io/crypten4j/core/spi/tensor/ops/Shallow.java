package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Digest;
import io.crypten4j.core.internal.fixed.Bound;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.functions.Smooth;
import io.crypten4j.core.internal.fixed.functions.Tournament;
import io.crypten4j.core.internal.fixed.shallow.NarrowRanges;
import io.crypten4j.core.internal.fixed.shallow.ShallowNorm;
import io.crypten4j.core.internal.fixed.shallow.ShallowSoftmax;
import io.crypten4j.core.spi.math.Curve;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.words.layout.Layout;
import java.util.Locale;

/**
 * Operations for small secret tensors where rounds are the cost, as in decoding. They take {@link
 * Unrounded} operands too. Each has a narrow range, beyond which it raises the alarm.
 */
public final class Shallow {

  /** Below this, the tails of a curve are found by a comparison of 16 bits. */
  private static final double LARGEST_IN_CURVE = 2000;

  private static final int UNROUNDED = 2 * NarrowRanges.SCALE;

  private Shallow() {}

  /** Whether these forms are laid out for a session's precision. */
  public static boolean suit(Session session) {
    return session.settings().fractionalBits() == NarrowRanges.SCALE;
  }

  /** Whether {@link #normalise} takes these. */
  public static boolean canNormalise(Value x, Value gain, double epsilon) {
    int length = x.shape().rank() == 0 ? 0 : x.shape().size(-1);
    return length > 0
        && length <= ShallowNorm.MAX_LENGTH
        && gain.shape().equals(Shape.of(length))
        && gain.dtype() == DType.REAL
        && (!(gain instanceof Secret secret)
            || (secret.infinity() == null && secret.fractionalBits() == NarrowRanges.SCALE))
        && epsilon >= ShallowNorm.LEAST_EPSILON
        && epsilon <= 0x1p-6;
  }

  /** Along the last dimension: x, or its deviations, over their root mean square, times a gain. */
  public static Value normalise(Value x, Value gain, boolean centred, double epsilon) {
    int[] last = {x.shape().rank() - 1};
    return Operation.of("shallow normalise", x, gain)
        .mixing()
        .rescaling()
        .withArguments(
            () -> new Digest().add(centred ? 1 : 0).add(Double.doubleToLongBits(epsilon)).value())
        .run(
            in ->
                (Plain)
                    Arithmetic.mul(
                        MeanSquares.standardise(in[0], last, centred, epsilon).values(), in[1]),
            call ->
                rounded(
                    call,
                    new ShallowNorm(rows(x), centred, epsilon)
                        .times(
                            gain instanceof Secret secret
                                ? secret.limbs()
                                : call.limbs(gain, NarrowRanges.SCALE).activated()),
                    x.shape()));
  }

  /** The softmax, along the last dimension, of scores times a factor from 2^-8 to 2^8. */
  public static Value softmax(Value scores, double factor) {
    return Operation.of("shallow softmax", scores)
        .mixing()
        .withArguments(() -> Double.doubleToLongBits(factor))
        .run(
            in ->
                (Plain)
                    Distribution.of(
                            Arithmetic.mul(in[0], Plain.real(factor)), scores.shape().rank() - 1)
                        .probabilities(),
            call ->
                rounded(
                    call,
                    new ShallowSoftmax(rows(scores), factor).probabilities(),
                    scores.shape()));
  }

  public static Value curve(Value x, Curve curve) {
    return Operation.of("shallow " + curve.name().toLowerCase(Locale.ROOT), x)
        .elementwise()
        .run(
            in -> in[0].mapReals(curve::at),
            call -> {
              Fixed fine = unrounded(x);
              NarrowRanges.requireWithin(fine, LARGEST_IN_CURVE);
              Fixed narrow = fine.within(Bound.of(fine.raw(LARGEST_IN_CURVE)));
              return call.real(Smooth.curve(narrow, curve, NarrowRanges.SCALE));
            });
  }

  /** Booleans that are true at the first largest element of a vector. */
  public static Value largest(Value x) {
    int length = x.shape().numel();
    return Operation.of("shallow argmax", x)
        .mixing()
        .run(
            in ->
                (Plain)
                    Movement.reshape(
                        OneHot.of(Selection.largest(in[0], 0).indices(), length), x.shape()),
            call -> {
              Fixed fine = unrounded(x);
              Unrounded.test(fine);
              Fixed one = Fixed.constant(call.planner(), Shape.of(1), 0, () -> new long[] {1});
              return call.result(
                  Tournament.ofFewRounds(Limbs.of(fine), 0).putBack(one), DType.BOOL);
            });
  }

  private static Fixed unrounded(Value x) {
    Limbs limbs = ((Secret) x).limbs();
    if (Unrounded.is(x)) {
      return limbs.high();
    }
    Unrounded.test(limbs.high());
    return limbs.sensitive().rounded(UNROUNDED);
  }

  private static Fixed rows(Value x) {
    int length = x.shape().size(-1);
    return unrounded(x).dense().view(Layout.dense(Shape.of(x.shape().numel() / length, length)));
  }

  private static Secret rounded(Operation call, Fixed fine, Shape shape) {
    return call.real(
        Limbs.split(fine.view(Layout.dense(shape)), NarrowRanges.SCALE, Digits.LATENT));
  }
}
