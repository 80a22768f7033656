package io.crypten4j.autograd;

import io.crypten4j.core.DType;
import io.crypten4j.core.spi.words.layout.Shapes;

/**
 * Whole rows of a {@link Tensor}, moved or added up by a plain or secret vector with one element
 * for each. None of these costs the square of the rows. {@link RowOrder} moves several tensors
 * alike.
 */
public sealed interface RowOps permits Tensor {
  private Tensor self() {
    return (Tensor) this;
  }

  /**
   * What {@code indexSelect(0, order)} gives for a permutation, in linear time.
   *
   * @throws IllegalArgumentException at every party if the order is not a permutation
   */
  default Tensor permuteRows(Tensor order) {
    requireOneForEachRow("permuteRows", order);
    return RowOrder.of(order).apply(self());
  }

  /** The rows by ascending key. Those with equal keys stay in their order. */
  default Tensor sortRows(Tensor key) {
    return sortRows(key, false);
  }

  /** The rows by their keys, in {@code n log² n}. No comparison is revealed. */
  default Tensor sortRows(Tensor key, boolean descending) {
    requireOneForEachRow("sortRows", key);
    return RowOrder.sorting(key, descending).apply(self());
  }

  /**
   * The sum of each group's rows. Booleans are counted.
   *
   * @param groups each row's group, from 0 to {@code count - 1}. A public number outside that range
   *     is refused, and a secret one leaves its row out
   * @return {@code count} rows
   */
  default Tensor sumByGroup(Tensor groups, int count) {
    requireOneForEachRow("sumByGroup", groups);
    if (groups.dtype() != DType.INT || count < 1) {
      throw new IllegalArgumentException(
          "sumByGroup: cannot form %s groups by %s; expected integers, and at least 1 group"
              .formatted(count, groups));
    }
    Tensor x = self().dtype() == DType.BOOL ? self().to(DType.INT) : self();
    return GroupSums.of(x, groups, count);
  }

  private void requireOneForEachRow(String name, Tensor vector) {
    if (self().dim() == 0 || vector.dim() != 1 || vector.numel() != self().size(0)) {
      throw Shapes.mismatch(
          name,
          self().shape(),
          vector.shape(),
          "do not fit: expected a vector with one element for each row");
    }
  }
}
