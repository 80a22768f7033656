package io.crypten4j.core.internal.fixed.functions;

import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.spi.words.ring.Counts;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A {@link Magnitude} for many numbers, in two stages: they are compared with every power of 256
 * and shifted, and then with three powers of four. That takes four more rounds, and far fewer bits.
 * A function of the exponent must be a sum or a product of one function of each stage's part.
 */
final class StagedMagnitude {
  private static final int LEAST_ELEMENTS = 1 << 13;

  /** The exponents of one coarse step. */
  static final int STEP = 8;

  /** After the first shift, a number from 1 to 256 has this scale. */
  private static final int SCALE = Magnitude.MANTISSA_SCALE - (STEP - 2);

  /**
   * The series reaches a hundredth below 1, so the second stage may miss by 2^-7 of its least
   * threshold.
   */
  private static final int IGNORED_BITS = SCALE - 5;

  private final Fixed x;
  private final int end;

  /**
   * The number as the two stages have found it. Where it has no exponent, the coarse value is zero.
   */
  record Parts(Fixed coarse, Fixed fine, Share mantissa) {}

  private StagedMagnitude(Fixed x, int end) {
    this.x = x;
    this.end = end;
  }

  /** As {@link Magnitude#of(Fixed, int)}, if there are enough numbers. Nothing is planned yet. */
  static Optional<StagedMagnitude> of(Fixed x, int limitExponent) {
    int reach = x.bound().isKnown() ? Fixed.ceilLog2(x.bound().certain() + 1) : 62;
    int end = Math.min(reach, x.scale() + limitExponent);
    return x.shape().numel() < LEAST_ELEMENTS || x.scale() % 2 != 0 || end < STEP
        ? Optional.empty()
        : Optional.of(new StagedMagnitude(x, end + (end & 1)));
  }

  /** The exponent of the last place. */
  int lowestExponent() {
    return -x.scale();
  }

  int highestExponent() {
    return end - 2 - x.scale();
  }

  /** The coarse parts, of which the first may lie below the last place. */
  int[] coarseExponents() {
    int steps = Counts.ceilDiv(end, STEP);
    return IntStream.range(0, steps).map(step -> end - STEP * (steps - step) - x.scale()).toArray();
  }

  /**
   * Finds the exponent, and looks up a raw value for each of its two parts. The fine one is 0, 2, 4
   * or 6.
   */
  Parts lookUp(IntToLongFunction ofCoarse, IntToLongFunction ofFine) {
    Backend backend = x.planner().backend();
    int[] coarse = coarseExponents();
    boolean bounded = end < 62 && (!x.bound().isKnown() || x.bound().certain() >= 1L << end);
    long[] thresholds =
        LongStream.concat(
                Arrays.stream(coarse).mapToLong(e -> 1L << Math.max(0, e + x.scale())),
                bounded ? LongStream.of(1L << end) : LongStream.empty())
            .toArray();
    List<Share> first =
        backend.piecewise(
            SecretExponents.between(backend, x.lessThan(thresholds), false, !bounded),
            x.flat(),
            List.of(
                Pieces.slopes(
                    Arrays.stream(coarse).mapToLong(e -> 1L << (SCALE - x.scale() - e)).toArray()),
                Pieces.offsets(Arrays.stream(coarse).mapToLong(ofCoarse).toArray())));
    Share shifted = first.get(0);
    List<BitShare> reached =
        backend
            .roughlyLessThan(
                shifted,
                IGNORED_BITS,
                SCALE + STEP + 1,
                fine().mapToLong(e -> 1L << (SCALE + e)).toArray())
            .stream()
            .map(backend::not)
            .toList();
    IntToLongFunction shift = e -> 1L << (STEP - 2 - e);
    List<Share> second =
        backend.piecewise(
            reached,
            shifted,
            List.of(Pieces.slopes(changes(shift)), Pieces.offsets(changes(ofFine))));
    return new Parts(
        x.with(first.get(1), 0),
        x.with(second.get(1), 0).affine(1, ofFine.applyAsLong(0)),
        backend.apply(new LinearMap.Combination(shift.applyAsLong(0), 1), shifted, second.get(0)));
  }

  private static IntStream fine() {
    return IntStream.range(1, STEP / 2).map(j -> 2 * j);
  }

  /** What each fine threshold that a number reaches adds to a function's value. */
  private static long[] changes(IntToLongFunction function) {
    return fine().mapToLong(e -> function.applyAsLong(e) - function.applyAsLong(e - 2)).toArray();
  }
}
