package io.crypten4j.data.internal.overlap;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.data.internal.parties.Integers;

/** Decides in secret which groups may be released. */
final class Suppression {
  static final int MIN_IDS = 10;

  private Suppression() {}

  /**
   * A total less the released groups gives the withheld ones together. So if those have too few ids
   * too, the smallest other group joins them. That holds even if they have none, or a release would
   * tell no match from a few.
   *
   * @param totals the {@link Tallies} of each slot of {@link Groups}
   * @param used booleans: the slots that are not padding
   */
  static Tensor released(Tensor totals, Tensor used) {
    Tensor ids = totals.select(1, Tallies.IDS);
    Tensor slots = Integers.vector(ids.numel(), slot -> slot);
    Tensor large = ids.ge(Integers.constant(MIN_IDS)).logicalAnd(Integers.isPositive(slots));
    Tensor withheld = used.logicalAnd(large.logicalNot());
    Tensor withheldIds = totals.select(1, Tallies.IDS_ONCE).keep(withheld).sum();
    Tensor exposed = withheld.any().logicalAnd(withheldIds.lt(Integers.constant(MIN_IDS)));
    Tensor smallest = slots.eq(ids.where(large, Integers.constant(Integer.MAX_VALUE)).argmin());
    return large.logicalAnd(smallest.logicalAnd(exposed).logicalNot());
  }
}
