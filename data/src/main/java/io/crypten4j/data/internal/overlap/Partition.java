package io.crypten4j.data.internal.overlap;

import io.crypten4j.autograd.RowOrder;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Shape;
import io.crypten4j.data.internal.parties.Integers;
import java.util.Comparator;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Rows in parts that only one party knows, at a cost that is linear in rows plus parts. That party
 * sorts the rows by part, with a marker behind each part, so running sums pass between the two.
 */
final class Partition {
  private final int rows;
  private final int parts;
  private final RowOrder order;

  /** The function runs at the owner only. A row whose part is {@code parts} is in none. */
  Partition(Party owner, int rows, int parts, IntUnaryOperator partOfRow) {
    this.rows = rows;
    this.parts = parts;
    Comparator<Integer> byPart =
        Comparator.comparingInt(i -> i < rows ? partOfRow.applyAsInt(i) : i - rows);
    Supplier<long[]> sorted =
        () -> IntStream.range(0, rows + parts).boxed().sorted(byPart).mapToLong(i -> i).toArray();
    order = RowOrder.of(Integers.from(owner, Shape.of(rows + parts), sorted));
  }

  /** From a matrix of integers with a row for each row, the sums of each part. */
  Tensor sums(Tensor byRow) {
    Tensor running =
        order.undo(order.apply(byRow.pad(0, 0, 0, parts)).cumsum(0)).narrow(0, rows, parts);
    return running.sub(running.pad(0, 0, 1, 0).narrow(0, 0, parts));
  }

  /** From a vector with an integer for each part, that of each row's part, or 0. */
  Tensor spread(Tensor byPart) {
    Tensor steps = byPart.sub(byPart.pad(0, 1).narrow(0, 1, parts));
    return order.undo(order.apply(steps.pad(rows, 0)).flip(0).cumsum(0).flip(0)).narrow(0, 0, rows);
  }
}
