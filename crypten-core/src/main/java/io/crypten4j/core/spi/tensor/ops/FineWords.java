package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Shadow;
import io.crypten4j.core.spi.tensor.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Between reals with all their digits and integers. Unlike a real input, an integer discloses
 * nothing of its size. No step here depends on the session's fractional bits, or on a tensor's
 * class.
 */
public final class FineWords {
  /** Two integers below 2 to this power can be compared. */
  private static final int COMPARABLE_BITS = 61;

  private FineWords() {}

  /** Reals in steps of 2^-bits, rounded up or down, and held to 2^61 steps in size. */
  public static Value steps(Value reals, int bits) {
    double most = Math.scalb(1.0, COMPARABLE_BITS);
    return afresh(
        Operation.of("steps", reals)
            .elementwise()
            .withArguments(() -> (long) bits)
            .run(
                in ->
                    in[0]
                        .mapReals(
                            real ->
                                Math.max(-most, Math.min(most, Math.rint(Math.scalb(real, bits)))))
                        .as(DType.INT),
                call -> {
                  Limbs x = whole(call);
                  long limit =
                      Fixed.power(
                          Math.min(COMPARABLE_BITS, COMPARABLE_BITS - bits + x.high().scale()));
                  if (!x.high().bound().isKnown() || x.high().bound().certain() > limit) {
                    x = x.withHigh(x.high().clamped(-limit, limit));
                  }
                  return call.result(x.rounded(bits).relabelled(0), DType.INT);
                }));
  }

  /**
   * Each real as signed digits along a new last dimension. Digit k counts steps of {@code
   * 2^-bits[k]}, where the bits ascend, and but for the first is at most two steps of the one
   * before.
   */
  public static Value digits(Value reals, int... bits) {
    Shape shape =
        Shape.of(
            IntStream.concat(IntStream.of(reals.shape().toArray()), IntStream.of(bits.length))
                .toArray());
    return afresh(
        Operation.of("digits", reals)
            .withArguments(() -> (long) Arrays.hashCode(bits))
            .run(
                in -> Plain.wrap(DType.INT, shape, digits(in[0].toDoubles(), bits)),
                call -> {
                  Limbs x = whole(call);
                  List<Fixed> digits = new ArrayList<>();
                  Fixed above = null;
                  for (int scale : bits) {
                    Fixed rounded = x.rounded(scale);
                    digits.add((above == null ? rounded : rounded.minus(above)).relabelled(0));
                    above = rounded;
                  }
                  LinearMap interleaved =
                      new LinearMap.Concat(reals.shape().numel(), shape.numel());
                  return call.result(Fixed.map(shape, interleaved, digits), DType.INT);
                }));
  }

  private static long[] digits(double[] reals, int[] bits) {
    long[] digits = new long[reals.length * bits.length];
    int at = 0;
    for (double real : reals) {
      double rest = real;
      for (int scale : bits) {
        double digit = Math.rint(Math.scalb(rest, scale));
        rest -= Math.scalb(digit, -scale);
        digits[at++] = (long) digit;
      }
    }
    return digits;
  }

  /** Integers below 2^62, in steps of 2^-bits, as reals that keep their digits. */
  public static Value reals(Value words, int bits) {
    return Operation.of("fineReals", words)
        .elementwise()
        .withArguments(() -> (long) bits)
        .run(
            in -> in[0].mapReals(word -> Math.scalb(word, -bits)),
            call ->
                call.real(
                    Limbs.split(
                        call.fixed(words, 0).relabelled(bits),
                        call.scale(DType.REAL),
                        Digits.ACTIVE)));
  }

  /**
   * The same for the sum of coarse and fine integers of one shape, which no one word could hold.
   */
  public static Value reals(Value coarse, int coarseBits, Value fine, int fineBits) {
    return Operation.of("fineReals", coarse, fine)
        .elementwise()
        .withArguments(() -> (long) Long.SIZE * coarseBits + fineBits)
        .run(
            in ->
                in[0].zipReals(
                    in[1],
                    coarse.shape(),
                    (a, b) -> Math.scalb(a, -coarseBits) + Math.scalb(b, -fineBits)),
            call -> {
              int scale = call.scale(DType.REAL);
              Fixed upper = call.fixed(coarse, 0).relabelled(coarseBits);
              Fixed lower = call.fixed(fine, 0).relabelled(fineBits);
              Fixed high = upper.withScale(scale).plus(lower.withScale(scale));
              Supplier<Fixed> low =
                  () -> upper.minus(high).plus(lower).withScale(call.planner().finestBits());
              return call.real(
                  scale < coarseBits
                      ? Limbs.loose(high, low, Digits.ACTIVE)
                      : Limbs.of(high, low, Digits.ACTIVE));
            });
  }

  private static Limbs whole(Operation call) {
    return call.reals().activated().carried();
  }

  /** The last bits differ from those of doubles, and integers magnify that. */
  private static Value afresh(Value words) {
    if (words instanceof Secret secret) {
      Shadow.restart(secret);
    }
    return words;
  }
}
