package io.crypten4j.data.internal.cuts;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.prepare.RoundedShares;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts inputs that no party knows, at the quantiles of a sample. It discloses nothing. */
public final class PooledCuts implements CutSource {
  private static final int SAMPLE_ROWS = 256;

  /** Thresholds are so many to a deviation, so that a revealed tree shows no row's own value. */
  private static final int STEPS = 32;

  /** Whole numbers lie on the steps of a pool's rounded scale, and a threshold should not. */
  private static final double PAST_THE_VALUE = 4.0 / 3;

  private final boolean[] twoValued;

  /** Takes for each input whether it has two values, which 0 parts. */
  public PooledCuts(boolean[] twoValued) {
    this.twoValued = twoValued.clone();
  }

  @Override
  public List<CutGroup> find(Tensor x, int[] training, int buckets) {
    int[] flags = IntStream.range(0, twoValued.length).filter(i -> twoValued[i]).toArray();
    int[] numbers = IntStream.range(0, twoValued.length).filter(i -> !twoValued[i]).toArray();
    List<CutGroup> groups = new ArrayList<>();
    if (flags.length > 0) {
      groups.add(group(x, flags, Tensor.zeros(flags.length, 1)));
    }
    if (numbers.length > 0) {
      int size = Math.min(SAMPLE_ROWS, training.length);
      int[] ranks = IntStream.range(1, buckets).map(b -> b * size / buckets).distinct().toArray();
      // The training rows are in a random order.
      Tensor quantiles =
          x.indexSelect(0, Integers.vector(Arrays.copyOf(training, size)))
              .indexSelect(1, Integers.vector(numbers))
              .t()
              .sort(1)
              .values()
              .indexSelect(1, Integers.vector(ranks));
      groups.add(
          group(
              x,
              numbers,
              RoundedShares.kept(quantiles.mul(STEPS).floor().add(PAST_THE_VALUE).div(STEPS))));
    }
    return groups;
  }

  /** The thresholds are by input and cut. */
  private static CutGroup group(Tensor x, int[] inputs, Tensor thresholds) {
    Tensor numbers = Integers.vector(inputs);
    return new CutGroup(
        numbers.to(DType.REAL).unsqueeze(1).expand(thresholds.shape()).flatten(),
        thresholds.flatten(),
        rows ->
            x.indexSelect(0, Integers.vector(rows))
                .indexSelect(1, numbers)
                .unsqueeze(2)
                .lt(thresholds)
                .flatten(1),
        true);
  }
}
