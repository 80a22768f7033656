package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** ND4J in double precision as the plaintext reference, and the number contract's tolerances. */
final class Reference {
  /** One unit in the last place, at 16 fractional bits. */
  static final double ULP = 0x1p-16;

  static final DoubleUnaryOperator EXACT = result -> 0;
  static final DoubleUnaryOperator PRODUCT = result -> ULP;
  static final DoubleUnaryOperator FUNCTION = result -> 0x1p-13 + 0x1p-12 * Math.abs(result);

  private Reference() {}

  /** Seeded multiples of the step, up to the bound in size, so that encoding loses nothing. */
  static INDArray uniform(long seed, double bound, double step, int... sizes) {
    double[] values =
        new Random(seed)
            .doubles(Shape.of(sizes).numel(), -bound, bound)
            .map(value -> Math.rint(value / step) * step)
            .toArray();
    return Nd4j.createFromArray(values).reshape(sizes);
  }

  static PlainTensor plain(INDArray array) {
    int[] sizes = Arrays.stream(array.shape()).mapToInt(Math::toIntExact).toArray();
    return PlainTensor.of(array.dup('c').data().asDouble(), Shape.of(sizes));
  }

  /** The tolerance is a function of the true result. */
  static void assertClose(PlainTensor actual, INDArray expected, DoubleUnaryOperator tolerance) {
    PlainTensor truth = plain(expected);
    assertThat(actual.shape()).isEqualTo(truth.shape());
    double[] got = actual.toDoubles();
    double[] wanted = truth.toDoubles();
    for (int i = 0; i < got.length; i++) {
      assertThat(got[i])
          .as("element %d", i)
          .isCloseTo(wanted[i], within(tolerance.applyAsDouble(wanted[i])));
    }
  }
}
