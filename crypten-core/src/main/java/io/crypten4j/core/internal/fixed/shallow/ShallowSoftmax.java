package io.crypten4j.core.internal.fixed.shallow;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitMap;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.ExpRange;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.spi.words.layout.Layout;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The softmax of rows, in 13 rounds between two parties. Any shift near a row's maximum serves, so
 * no tournament is held: each entry is compared with a ladder of public heights above the row's
 * last, and the shift is the number of rungs that some entry has passed.
 */
public final class ShallowSoftmax {
  private static final int RUNGS = 96;
  private static final double RUNG = 4;

  /** How far the comparisons with the ladder may be off. */
  private static final double ROUGHNESS = 0.25;

  /** How far an entry may lie below the row's last. */
  private static final double DEPTH = 4096;

  /** A comparison of so many bits and a sign takes one round less than a wider one. */
  private static final int NARROW = 16;

  private static final int TERM_BITS = 24;
  private static final int INVERSE_BITS = 37;
  private static final int EXP_BITS = 54;

  /** A row's fingerprint is tested for zero by an AND of ANDs of these sizes. */
  private static final int[] FACTORS = {7, 7};

  private final Backend backend;
  private final int rows;
  private final int length;
  private final Fixed probabilities;

  /** The softmax is that of the scores times a positive factor. They have twice the usual scale. */
  public ShallowSoftmax(Fixed scores, double factor) {
    backend = scores.planner().backend();
    rows = scores.shape().size(0);
    length = scores.shape().size(1);
    Layout last = Layout.dense(scores.shape()).slice(1, length - 1, 1, 1);
    Fixed depths = scores.map(last.shape(), new LinearMap.View(last)).minus(scores);
    NarrowRanges.requireBetween(depths, -(RUNGS + 1) * RUNG / factor, DEPTH / factor);
    Fixed terms = exp(depths.times(-factor, NarrowRanges.SCALE).minus(shifts(depths, factor)));
    double largestSum = length * StrictMath.exp(RUNG + ROUGHNESS + 0.01) + 4;
    probabilities =
        terms.times(
            new InversePower(terms.sum(1), 0, 0, largestSum, TERM_BITS + 1)
                .reciprocal(INVERSE_BITS));
  }

  /** They are not yet rounded. */
  public Fixed probabilities() {
    return probabilities;
  }

  /** For each row, a multiple of the rung that its largest entry passes by up to about one rung. */
  private Fixed shifts(Fixed depths, double factor) {
    int ignored = depths.scale() + Math.getExponent(ROUGHNESS / factor);
    long[] ladder =
        IntStream.rangeClosed(1, RUNGS).mapToLong(k -> depths.raw(-k * RUNG / factor)).toArray();
    List<BitShare> passes =
        backend.roughlyLessThan(depths.flat(), ignored, ignored + NARROW + 1, ladder);
    BitShare anyPasses = isNonZero(depths.planner().alarms().fingerprintsOfLines(passes, rows));
    return Fixed.ofBits(depths.planner(), anyPasses, Shape.of(RUNGS, rows))
        .sum(0)
        .affine((long) RUNG, 0)
        .view(Layout.dense(Shape.of(rows, 1)));
  }

  /** Reads 49 bits of each word. */
  private BitShare isNonZero(BitShare words) {
    int count = words.wordCount();
    Layout planes =
        new Layout(Shape.of(FACTORS[0] * FACTORS[1], count), new int[] {1, Long.SIZE}, 0);
    BitShare clear = backend.not(backend.apply(new BitMap.View(planes), words));
    for (int factors : FACTORS) {
      BitShare all = clear;
      int part = all.length() / factors;
      clear =
          backend.and(
              IntStream.range(0, factors)
                  .mapToObj(i -> backend.apply(new BitMap.Slice(i * part, part), all))
                  .toList());
    }
    return backend.not(clear);
  }

  private Fixed exp(Fixed x) {
    double cutoff = -(TERM_BITS + 1) * StrictMath.log(2);
    int ignored = x.scale() + Math.getExponent(ROUGHNESS);
    BitShare vanishes =
        backend.roughlyLessThan(x.flat(), ignored, ignored + NARROW + 1, x.raw(cutoff)).get(0);
    ExpRange range =
        new ExpRange(cutoff - ROUGHNESS - 0.05, RUNG + ROUGHNESS + 0.05, 4, x.scale(), EXP_BITS);
    return x.with(backend.exponential(x.flat(), range), EXP_BITS)
        .withScale(TERM_BITS)
        .keptWhere(backend.not(vanishes));
  }
}
