package io.crypten4j.autograd;

import io.crypten4j.autograd.internal.ops.Moves;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import java.util.stream.LongStream;

/** Sums of rows by group, in the cheapest way that the group numbers allow. */
final class GroupSums {
  /** Up to here, comparing each row with each group costs less than sorting. */
  private static final int FEW_GROUPS = 32;

  private GroupSums() {}

  static Tensor of(Tensor x, Tensor groups, int count) {
    if (!groups.isSecret()) {
      return Moves.spread(x, 0, Moves.indices("sumByGroup", groups, count, false), count);
    }
    return count <= FEW_GROUPS ? byProduct(x, groups, count) : bySorting(x, groups, count);
  }

  private static Tensor byProduct(Tensor x, Tensor groups, int count) {
    Tensor matrix = x.reshape(x.size(0), x.shape().with(0, 1).numel());
    return groups.oneHot(count).t().matmul(matrix).reshape(x.shape().with(0, count));
  }

  /** A row of zeros is sorted behind each group, where it picks up the running sum. */
  private static Tensor bySorting(Tensor x, Tensor groups, int count) {
    Tensor ends = Tensor.ofLongs(LongStream.range(-1, count).toArray());
    Shape added = x.shape().with(0, count + 1);
    Tensor zeros = Tensor.of(PlainTensor.of(new long[added.numel()], added));
    RowOrder order = RowOrder.sorting(Tensor.cat(0, groups, ends), false);
    Tensor running = order.undo(order.apply(Tensor.cat(0, x, zeros)).cumsum(0));
    return running.narrow(0, x.size(0) + 1, count).sub(running.narrow(0, x.size(0), count));
  }
}
