package io.crypten4j.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With one party, the test runs under the simulate protocol. */
class ArithmeticSharedTensorTest {
  private static final double ULP = 0x1p-16;

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 5})
  void aMillionProductsOfLargeFactorsAreAllRight(int parties) {
    Random random = new Random(1);
    double[] a =
        random
            .doubles(1_000_000, 29_000, 31_000)
            .map(x -> Math.rint(x * 256) / 256 * (random.nextBoolean() ? 1 : -1))
            .toArray();
    double[] b =
        random.doubles(1_000_000, 29_000, 31_000).map(x -> Math.rint(x * 1024) / 1024).toArray();
    double[] got = Runs.reveal(parties, mpc -> Runs.share(mpc, 0, a).mul(Runs.share(mpc, 1, b)));
    assertThat(IntStream.range(0, a.length).filter(i -> Math.abs(got[i] - a[i] * b[i]) >= ULP))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void publicFactorsKeepTheirDigits(int parties) {
    double[] x = Runs.wide(2, 3000, 30, true);
    double[] factors =
        Arrays.stream(Runs.wide(3, 3000, 14, true)).map(f -> f / 0x1p14 / 1.1).toArray();
    double[] got = Runs.reveal(parties, mpc -> Runs.share(mpc, 0, x).mul(PlainTensor.of(factors)));
    assertThat(
            IntStream.range(0, x.length)
                .filter(i -> Math.abs(got[i] - x[i] * factors[i]) > 1.01 * ULP))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void roundingIsUnbiased(int parties) {
    double[] x = new double[40_000];
    Arrays.fill(x, 0.25);
    double[] ulps = new double[x.length];
    Arrays.fill(ulps, ULP);
    double[] got = Runs.reveal(parties, mpc -> Runs.share(mpc, 0, x).mul(Runs.share(mpc, 0, ulps)));
    assertThat(Arrays.stream(got).distinct()).containsExactlyInAnyOrder(0.0, ULP);
    assertThat(Arrays.stream(got).average().orElseThrow() / ULP).isBetween(0.235, 0.265);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void comparisonsAreExact(int parties) {
    Random random = new Random(4);
    long[] a =
        LongStream.generate(() -> random.nextLong() >> (2 + random.nextInt(62)))
            .limit(5001)
            .toArray();
    long[] b =
        Arrays.stream(a)
            .map(x -> random.nextBoolean() ? x + random.nextInt(3) - 1 : random.nextLong() >> 2)
            .toArray();
    Runs.each(
        parties,
        mpc -> {
          ArithmeticSharedTensor x = mpc.share(mpc.party(0), () -> PlainTensor.ofLongs(a));
          ArithmeticSharedTensor y =
              mpc.share(mpc.party(parties - 1), () -> PlainTensor.ofLongs(b));
          assertThat(x.lt(y).reveal().toLongs())
              .isEqualTo(
                  IntStream.range(0, a.length).mapToLong(i -> a[i] < b[i] ? 1 : 0).toArray());
          assertThat(x.eq(y).reveal().toLongs())
              .isEqualTo(
                  IntStream.range(0, a.length).mapToLong(i -> a[i] == b[i] ? 1 : 0).toArray());
          assertThat(x.relu().reveal().toLongs())
              .isEqualTo(Arrays.stream(a).map(v -> Math.max(0, v)).toArray());
          assertThat(x.mul(y).reveal().toLongs())
              .isEqualTo(IntStream.range(0, a.length).mapToLong(i -> a[i] * b[i]).toArray());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void maxFindsTheLargestOfAnyCount(int parties) {
    for (int size : new int[] {1, 2, 3, 10, 11, 97, 1000}) {
      double[] x = Runs.wide(size, 3 * size, 30, true);
      double[] got =
          Runs.reveal(parties, mpc -> Runs.share(mpc, 0, x).reshape(Shape.of(3, size)).max(1));
      assertThat(got)
          .isEqualTo(
              IntStream.range(0, 3)
                  .mapToDouble(r -> Arrays.stream(x, r * size, (r + 1) * size).max().orElseThrow())
                  .toArray());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void functionsKeepTheContractOverTheWholeRange(int parties) {
    double[] positive = Runs.wide(5, 4000, 30, false);
    double[] signed = Runs.wide(6, 4000, 30, true);
    double[] exponents =
        DoubleStream.concat(
                new Random(7).doubles(4000, -14, 20.79).map(x -> Math.rint(x / ULP) * ULP),
                Arrays.stream(positive).map(x -> -x))
            .toArray();
    assertContract(
        Runs.reveal(parties, mpc -> Runs.share(mpc, 0, positive).log()),
        positive,
        positive,
        (x, y) -> Math.log(x));
    assertContract(
        Runs.reveal(parties, mpc -> Runs.share(mpc, 0, signed).reciprocal()),
        signed,
        signed,
        (x, y) -> 1 / x);
    assertContract(
        Runs.reveal(parties, mpc -> Runs.share(mpc, 0, exponents).exp()),
        exponents,
        exponents,
        (x, y) -> Math.exp(x));
    double[] numerators = Runs.wide(8, 4000, 30, true);
    Arrays.setAll(
        numerators, i -> Math.abs(numerators[i] / signed[i]) < 0x1p30 ? numerators[i] : 1);
    assertContract(
        Runs.reveal(parties, mpc -> Runs.share(mpc, 0, numerators).div(Runs.share(mpc, 0, signed))),
        numerators,
        signed,
        (x, y) -> x / y);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void resultsOutsideADomainAreFixed(int parties) {
    assertThat(Runs.reveal(parties, mpc -> Runs.share(mpc, 0, 0).reciprocal())).containsExactly(0);
    assertThat(Runs.reveal(parties, mpc -> Runs.share(mpc, 0, 5).div(Runs.share(mpc, 1, 0))))
        .containsExactly(0);
    assertThat(Runs.reveal(parties, mpc -> Runs.share(mpc, 0, 0, -3).log()))
        .containsExactly(new double[] {-100, -100}, within(2 * ULP));
    assertThat(Runs.reveal(parties, mpc -> Runs.share(mpc, 0, 21, 1e9).exp()))
        .containsOnly(0x1p30 - ULP);
  }

  private static void assertContract(
      double[] got, double[] a, double[] b, DoubleBinaryOperator function) {
    for (int i = 0; i < got.length; i++) {
      double expected = function.applyAsDouble(a[i], b[i]);
      assertThat(Math.abs(got[i] - expected))
          .as("at %s, %s", a[i], b[i])
          .isLessThan(0x1p-13 + 0x1p-12 * Math.abs(expected));
    }
  }
}
