package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Shadow;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/**
 * Between reals with all their digits and integers. Unlike a real input, an integer discloses
 * nothing of its size. No step here depends on the session's fractional bits, or on a tensor's
 * class.
 */
public final class FineWords {
  /** Reals below 2 to this power in size have their fine steps. */
  public static final int FINE_RANGE_BITS = 17;

  /** Two integers below 2 to this power can be compared. */
  private static final int COMPARABLE_BITS = 61;

  private static final long FAR = 1L << COMPARABLE_BITS;

  /** A comparison of so many bits, the sign among them, takes one round less than a wider one. */
  private static final int NARROW_WIDTH = 17;

  private FineWords() {}

  /**
   * Each real as two integers along a new last dimension, both rounded up or down. The first counts
   * steps of 2^-bits, and is held to 2^61 in size. The second counts steps of 2^-fineBits, of which
   * there may be 42. Beyond {@link #FINE_RANGE_BITS} it may be 2^61 instead, with the real's sign.
   */
  public static Value steps(Value reals, int bits, int fineBits) {
    Shape shape = Shapes.appended(reals.shape(), 2);
    return afresh(
        Operation.of("steps", reals)
            .withArguments(() -> (long) Long.SIZE * bits + fineBits)
            .run(
                in -> Plain.wrap(DType.INT, shape, steps(in[0].toDoubles(), bits, fineBits)),
                call -> {
                  Limbs x = whole(call);
                  long limit =
                      Fixed.power(
                          Math.min(COMPARABLE_BITS, COMPARABLE_BITS - bits + x.high().scale()));
                  if (!x.high().bound().isKnown() || x.high().bound().certain() > limit) {
                    x = x.withHigh(x.high().clamped(-limit, limit));
                  }
                  return sideBySide(
                      call,
                      shape,
                      List.of(x.rounded(bits).relabelled(0), fineSteps(x, limit, fineBits)));
                }));
  }

  private static long[] steps(double[] reals, int bits, int fineBits) {
    return DoubleStream.of(reals)
        .flatMap(
            real ->
                DoubleStream.of(
                    Math.scalb(real, bits),
                    Math.abs(real) < 2 << FINE_RANGE_BITS
                        ? Math.scalb(real, fineBits)
                        : Math.signum(real) * FAR))
        .mapToLong(steps -> Math.max(-FAR, Math.min(FAR, (long) Math.rint(steps))))
        .toArray();
  }

  /**
   * The edge may lie anywhere between the fine range and the ring's end, so the top bits decide.
   */
  private static Fixed fineSteps(Limbs x, long limit, int fineBits) {
    Backend backend = x.planner().backend();
    long edge = Fixed.power(Math.min(COMPARABLE_BITS, FINE_RANGE_BITS + 1 + x.high().scale()));
    int width = 1 + Fixed.ceilLog2(limit + 2 * edge);
    List<BitShare> below =
        backend.roughlyLessThan(x.high().flat(), width - NARROW_WIDTH, width, -edge, edge);
    BitShare inside = backend.xor(below.get(0), below.get(1));
    Pieces pieces = new Pieces(new long[] {0, 1}, new long[] {-2 * FAR, -FAR});
    Fixed fine = x.rounded(fineBits);
    return fine.with(
            backend.piecewise(List.of(below.get(0), inside), fine.flat(), List.of(pieces)).get(0),
            0)
        .affine(1, FAR);
  }

  private static Secret sideBySide(Operation call, Shape shape, List<Fixed> words) {
    LinearMap interleaved = new LinearMap.Concat(words.get(0).shape().numel(), shape.numel());
    return call.result(Fixed.map(shape, interleaved, words), DType.INT);
  }

  /**
   * Each real as signed digits along a new last dimension. Digit k counts steps of {@code
   * 2^-bits[k]}, where the bits ascend, and but for the first is at most two steps of the one
   * before.
   */
  public static Value digits(Value reals, int... bits) {
    Shape shape = Shapes.appended(reals.shape(), bits.length);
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
                  return sideBySide(call, shape, digits);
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
