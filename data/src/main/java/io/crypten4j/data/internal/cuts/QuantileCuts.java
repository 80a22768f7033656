package io.crypten4j.data.internal.cuts;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.ops.Precision;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The cuts of a matrix that is known in the clear. Each lies midway between two neighbouring
 * values, at a quantile if there are many.
 */
final class QuantileCuts {
  private final double[] values;
  private final int width;
  private final int[] inputs;
  private final double[] thresholds;

  /**
   * The values and the thresholds are multiples of {@code 2^-bits}, and so compare alike on shares.
   */
  QuantileCuts(PlainTensor x, int[] training, int buckets, int bits) {
    values = Precision.onGrid(x, bits).toDoubles();
    width = x.shape().size(1);
    IntStream.Builder numbers = IntStream.builder();
    DoubleStream.Builder places = DoubleStream.builder();
    for (int input = 0; input < width; input++) {
      int column = input;
      double[] sorted =
          Arrays.stream(training)
              .mapToDouble(row -> values[row * width + column] + 0.0)
              .sorted()
              .toArray();
      for (double middle : middles(sorted, buckets)) {
        numbers.add(input);
        places.add(Math.scalb(Math.ceil(Math.scalb(middle, bits)), -bits));
      }
    }
    inputs = numbers.build().toArray();
    thresholds = places.build().toArray();
  }

  /** At least one, so that a constant input does not show in the number of cuts. */
  private static double[] middles(double[] sorted, int buckets) {
    double[] distinct =
        IntStream.range(0, sorted.length)
            .filter(i -> i == 0 || sorted[i] > sorted[i - 1])
            .mapToDouble(i -> sorted[i])
            .toArray();
    if (distinct.length == 1) {
      return distinct;
    }
    IntStream above =
        distinct.length <= buckets
            ? IntStream.range(1, distinct.length)
            : IntStream.range(1, buckets)
                .map(
                    b ->
                        Arrays.binarySearch(
                            distinct, sorted[(int) ((long) b * sorted.length / buckets)]))
                .map(i -> Math.max(1, i))
                .distinct();
    return above.mapToDouble(i -> (distinct[i - 1] + distinct[i]) / 2).toArray();
  }

  int size() {
    return inputs.length;
  }

  PlainTensor inputs() {
    return PlainTensor.of(Arrays.stream(inputs).asDoubleStream().toArray(), Shape.of(size()));
  }

  PlainTensor thresholds() {
    return PlainTensor.of(thresholds, Shape.of(size()));
  }

  PlainTensor below(int[] rows) {
    boolean[] below = new boolean[rows.length * size()];
    for (int i = 0; i < rows.length; i++) {
      for (int cut = 0; cut < inputs.length; cut++) {
        below[i * inputs.length + cut] = values[rows[i] * width + inputs[cut]] < thresholds[cut];
      }
    }
    return PlainTensor.of(below, Shape.of(rows.length, size()));
  }
}
