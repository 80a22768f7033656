package io.crypten4j.data.internal.score;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.data.internal.parties.Integers;

/** The exact area under the ROC curve, as Mann and Whitney's count of pairs from one sort. */
final class RankSums {
  private static final int PLAIN_BITS = 24;

  /** Above every score's word. */
  private static final long LAST = 1L << 58;

  private RankSums() {}

  /**
   * For each column, twice the pairs of a positive and a negative in which the positive has the
   * higher score, plus the pairs that tie.
   *
   * @param positives integers that are 1 or 0, and 0 in the rows that do not count
   */
  static Tensor twiceOrderedPairs(Tensor scores, Tensor positives, ScoredPart rows) {
    int bits = scores.isSecret() ? scores.shared().fractionalBits() : PLAIN_BITS;
    // Rows that do not count go last, where they add to no positive's rank.
    Tensor keys = rows.counted(Rounded.words(scores, bits).sub(LAST)).mul(2);
    // Among equal scores the positives go last in one copy, and first in the other. The scores
    // then stand in the same places in both, and the difference marks the positives' two ranks.
    Tensor sorted = Tensor.stack(0, keys.add(positives), keys.sub(positives)).sort(1).values();
    Tensor marks = sorted.select(0, 0).sub(sorted.select(0, 1));
    Tensor twiceRanks = marks.mul(Integers.vector(rows.size(), rank -> rank).unsqueeze(1)).sum(0);
    Tensor count = positives.sum(0);
    return twiceRanks.sub(count.mul(count.sub(1)));
  }
}
