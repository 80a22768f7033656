package io.crypten4j.test.leaks;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;

/** The values that a member might tell apart, if masks were weak. */
enum Secrets {
  ZERO,
  EXTREME,
  RANDOM;

  private static final double LARGEST_REAL = 0x1p30 - 0x1p-16;

  Tensor reals(Party owner, Shape shape) {
    Random random = new Random(owner.rank());
    double[] values = new double[shape.numel()];
    Arrays.setAll(
        values,
        i ->
            switch (this) {
              case ZERO -> 0;
              case EXTREME -> i % 3 == 0 ? LARGEST_REAL : -LARGEST_REAL;
              case RANDOM -> random.nextGaussian();
            });
    return Tensor.secret(owner, () -> PlainTensor.of(values, shape));
  }

  Tensor integers(Party owner, Shape shape) {
    return Tensor.secret(owner, () -> PlainTensor.of(words(shape.numel()), shape));
  }

  Tensor booleans(Party owner, Shape shape) {
    long[] words = words(shape.numel());
    boolean[] values = new boolean[words.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = words[i] < 0;
    }
    return Tensor.secret(owner, () -> PlainTensor.of(values, shape));
  }

  private long[] words(int count) {
    Random random = new Random(count);
    return LongStream.range(0, count)
        .map(
            i ->
                switch (this) {
                  case ZERO -> 0;
                  case EXTREME -> i % 3 == 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
                  case RANDOM -> random.nextLong();
                })
        .toArray();
  }
}
