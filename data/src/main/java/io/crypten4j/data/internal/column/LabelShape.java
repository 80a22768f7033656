package io.crypten4j.data.internal.column;

import static io.crypten4j.data.internal.parties.Integers.constant;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.data.internal.parties.Integers;

/**
 * Tells codes of classes from counts and grades. Those have one peak and are uneven. Codes are
 * about equally common, or have several peaks.
 */
public final class LabelShape {
  /** Two counts differ by more than chance if they do by three standard errors. */
  private static final int CHANCE = 3 * 3;

  /** Counts may have several peaks too, but end in values that few rows hold. */
  private static final int THIN_TAIL = 100;

  private LabelShape() {}

  /**
   * A boolean, which is secret if the counts are.
   *
   * @param counts integers: the rows with each value, by rising value. Zeros are passed over
   */
  public static Tensor looksLikeCodes(Tensor counts) {
    int size = counts.size(0);
    Tensor used = Integers.isPositive(counts);
    Tensor places = Integers.vector(size, i -> i);
    Tensor before = places.unsqueeze(0).lt(places.unsqueeze(1)).to(DType.INT);
    Tensor peaks = Tensor.stack(0, before, before.t()).mul(counts).amax(new int[] {2}, false);
    Tensor gap = peaks.sub(counts);
    Tensor clear = gap.mul(gap).gt(peaks.add(counts).mul(CHANCE)).logicalAnd(used);
    Tensor uneven = clear.logicalAnd(gap.gt(counts)).any();
    Tensor valley = clear.logicalAnd(gap.mul(2).gt(counts)).all(0).any();
    Tensor isLast = peaks.select(0, 1).lt(constant(1));
    Tensor endsFull = counts.keep(isLast).sum().mul(THIN_TAIL).ge(counts.sum());
    return uneven.logicalNot().logicalOr(valley.logicalAnd(endsFull));
  }
}
