package io.crypten4j.test;

import static io.crypten4j.test.Reference.EXACT;
import static io.crypten4j.test.Reference.FUNCTION;
import static io.crypten4j.test.Reference.PRODUCT;
import static io.crypten4j.test.Reference.ULP;
import static io.crypten4j.test.Reference.assertClose;
import static io.crypten4j.test.Reference.plain;
import static io.crypten4j.test.Reference.uniform;
import static org.assertj.core.api.Assertions.assertThat;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.PlainTensor;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Every protocol and transport keeps the number contract, at every party, over the full range. */
@ParameterizedClass
@MethodSource(Setup.ALL)
record ValueContractTest(Setup setup) {
  private static final double LIMIT = 0x1p30;

  @Test
  void addsExactlyWithBroadcasting() {
    INDArray a = uniform(1, LIMIT / 2, ULP, 7, 33);
    INDArray b = uniform(2, LIMIT / 2, ULP, 33);
    check(a, b, ArithmeticSharedTensor::add, a.addRowVector(b), EXACT);
  }

  @Test
  void multipliesToOneUnit() {
    INDArray a = uniform(3, 0x1p15, ULP, 1001);
    INDArray b = uniform(4, 0x1p15, ULP, 1001);
    // The reference itself rounds a product near 2^30 by up to 2^-23.
    check(a, b, ArithmeticSharedTensor::mul, a.mul(b), result -> ULP + Math.ulp(result));
  }

  @Test
  void multipliesMatricesToOneUnit() {
    INDArray a = uniform(5, 100, ULP, 13, 67);
    INDArray b = uniform(6, 100, ULP, 67, 9);
    check(a, b, ArithmeticSharedTensor::matmul, a.mmul(b), PRODUCT);
  }

  @Test
  void rectifiesExactly() {
    INDArray x = everyMagnitude();
    check(x, ArithmeticSharedTensor::relu, Transforms.max(x, 0, true), EXACT);
  }

  @Test
  void comparesExactlyEvenOneUnitApart() {
    INDArray x = everyMagnitude();
    INDArray a = Nd4j.concat(0, x, x, x, x);
    INDArray b = Nd4j.concat(0, x, x.add(ULP), x.sub(ULP), x.neg());
    // In units, since ND4J's equality has a tolerance of its own.
    INDArray gap = a.sub(b).div(ULP);
    check(a, b, ArithmeticSharedTensor::lt, gap.lt(0).castTo(DOUBLE), EXACT);
    check(a, b, ArithmeticSharedTensor::eq, gap.eq(0).castTo(DOUBLE), EXACT);
  }

  @Test
  void findsMaximaExactly() {
    INDArray x = uniform(7, LIMIT - 1, ULP, 11, 37);
    check(x, secret -> secret.max(1), x.max(1), EXACT);
  }

  @Test
  void exponentiatesUpToTheLimit() {
    INDArray x = Nd4j.concat(0, uniform(8, 20.75, ULP, 500), positive().neg());
    // Some builds of ND4J clip the argument, so the reference gets none below -80.
    check(x, ArithmeticSharedTensor::exp, Transforms.exp(Transforms.max(x, -80, true)), FUNCTION);
  }

  @Test
  void takesLogarithmsOfEveryMagnitude() {
    check(positive(), ArithmeticSharedTensor::log, Transforms.log(positive()), FUNCTION);
  }

  @Test
  void invertsEveryMagnitudeAndSign() {
    INDArray x = Nd4j.concat(0, positive(), positive().neg());
    check(x, ArithmeticSharedTensor::reciprocal, x.rdiv(1), FUNCTION);
  }

  @Test
  void convertsToBinaryAndBack() {
    long[] edges = {0, 1, -1, (1L << 30) - 1, 1 - (1L << 30)};
    long[] words =
        LongStream.concat(LongStream.of(edges), new Random(9).longs(130, -1 << 29, 1 << 29))
            .toArray();
    long[] masked = LongStream.of(words).map(word -> word & (word >> 3)).toArray();
    for (List<PlainTensor> got :
        setup.run(
            mpc -> {
              var bits = mpc.share(mpc.party(1), () -> PlainTensor.ofLongs(words)).toBinary();
              return List.of(bits.reveal(), bits.and(bits.shiftRight(3)).toArithmetic().reveal());
            })) {
      assertThat(got.get(0).toLongs()).isEqualTo(words);
      assertThat(got.get(1).toLongs()).isEqualTo(masked);
    }
  }

  /** Four values in each octave, from one unit to just below the limit. */
  private static INDArray positive() {
    return Nd4j.createFromArray(
        IntStream.range(0, 46 * 4)
            .mapToDouble(step -> Math.rint(Math.pow(2, step / 4.0)) * ULP)
            .toArray());
  }

  private static INDArray everyMagnitude() {
    return Nd4j.concat(0, positive(), positive().neg(), Nd4j.createFromArray(0.0));
  }

  private void check(
      INDArray x,
      UnaryOperator<ArithmeticSharedTensor> operation,
      INDArray expected,
      DoubleUnaryOperator tolerance) {
    check(x, x, (secret, unused) -> operation.apply(secret), expected, tolerance);
  }

  private void check(
      INDArray a,
      INDArray b,
      BinaryOperator<ArithmeticSharedTensor> operation,
      INDArray expected,
      DoubleUnaryOperator tolerance) {
    PlainTensor left = plain(a);
    PlainTensor right = plain(b);
    List<PlainTensor> results =
        setup.run(
            mpc -> {
              var x = mpc.share(mpc.party(0), () -> left);
              var y = mpc.share(mpc.party(setup.parties() - 1), () -> right);
              return operation.apply(x, y).reveal();
            });
    assertClose(results.get(0), expected, tolerance);
    assertThat(results)
        .allSatisfy(other -> assertThat(other.toDoubles()).isEqualTo(results.get(0).toDoubles()));
  }
}
