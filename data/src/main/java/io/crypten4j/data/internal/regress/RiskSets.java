package io.crypten4j.data.internal.regress;

import io.crypten4j.autograd.RowOrder;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.Party;
import io.crypten4j.core.Shape;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The order and the ties of the times, which their owner alone knows. */
final class RiskSets {
  private final Party owner;
  private final int rows;
  private final PartyLocal<Orders> orders;

  private static final class Orders {
    /** The rows by falling time. */
    final long[] byTime;

    /** The places in that order: first those where a time ends, and then the rest. */
    final long[] endsFirst;

    final int distinctTimes;

    Orders(double[] given) {
      // Adding zero makes one time of 0 and -0.
      double[] times = Arrays.stream(given).map(time -> time + 0.0).toArray();
      byTime = sorted(times.length, Comparator.comparingDouble(row -> -times[row]));
      IntPredicate ends =
          i -> i == times.length - 1 || times[(int) byTime[i]] != times[(int) byTime[i + 1]];
      endsFirst = sorted(times.length, Comparator.comparing(i -> !ends.test(i)));
      distinctTimes = (int) IntStream.range(0, times.length).filter(ends).count();
    }

    long[] isEnd() {
      return LongStream.range(0, endsFirst.length).map(i -> i < distinctTimes ? 1 : 0).toArray();
    }

    private static long[] sorted(int count, Comparator<Integer> order) {
      return IntStream.range(0, count).boxed().sorted(order).mapToLong(i -> i).toArray();
    }
  }

  RiskSets(Party owner, int rows, Supplier<double[]> times) {
    this.owner = owner;
    this.rows = rows;
    orders = PartyLocal.makeAt(owner, () -> new Orders(times.get()));
  }

  JointRows byFallingTime(JointRows joint) {
    return new JointRows(joint.words().permuteRows(secret(own -> own.byTime)));
  }

  /** For events in that order: each time's sum on its last row, and zero on its others. */
  WideReals tied(WideReals events) {
    RowOrder endsFirst = RowOrder.of(secret(own -> own.endsFirst));
    Tensor totals = endsFirst.apply(events.words().cumsum(0));
    Tensor sums = totals.sub(totals.narrow(0, 0, rows - 1).pad(0, 0, 1, 0));
    return WideReals.of(endsFirst.undo(sums.mul(secret(Orders::isEnd).unsqueeze(1))));
  }

  private Tensor secret(Function<Orders, long[]> part) {
    return Integers.from(owner, Shape.of(rows), orders.supply(owner, part));
  }
}
