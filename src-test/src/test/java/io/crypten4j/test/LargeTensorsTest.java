package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Large tensors take cheaper ways, which must give the same results. */
class LargeTensorsTest {
  private static final List<String> PAIR = List.of("a", "b");

  private static Tensor grid(long seed, int levels, double step, int... sizes) {
    Shape shape = Shape.of(sizes);
    return Tensor.of(
        PlainTensor.of(
            new Random(seed)
                .ints(shape.numel(), -levels, levels + 1)
                .mapToDouble(k -> k * step)
                .toArray(),
            shape));
  }

  @ParameterizedTest
  @CsvSource({"DEALER, 2, 16", "DEALER, 3, 16", "DEALER, 2, 12", "DEALER, 2, 17", "DEALER, 2, 20"})
  void exponentsInTwoStagesAreRightAtEveryPowerOfTwo(Protocol protocol, int parties, int bits) {
    double ulp = Math.scalb(1.0, -bits);
    double[] near =
        IntStream.range(-bits, 62 - 2 * bits)
            .boxed()
            .flatMapToDouble(
                e ->
                    DoubleStream.of(1, 0.999, 0.9925, 1.5, 1.99)
                        .map(m -> Math.rint(Math.scalb(m, e + bits)) * ulp))
            .flatMap(v -> DoubleStream.of(v, v - ulp, -v))
            .toArray();
    double[] values = IntStream.range(0, 1 << 13).mapToDouble(i -> near[i % near.length]).toArray();
    List<String> names = IntStream.range(0, parties).mapToObj(rank -> "p" + rank).toList();
    Session.local(
        names,
        Settings.defaults().withProtocol(protocol).withFractionalBits(bits),
        mpc -> {
          Tensor input = Tensor.secret(mpc.party(0), Tensor.of(values)::plain);
          // The second has no bound, and reaches as far as sums may.
          for (long gain : new long[] {1, 1L << (bits - 1)}) {
            Tensor x = input.mul(gain).withFractionalBits(bits);
            double[] given = DoubleStream.of(values).map(v -> v * gain).toArray();
            holds(x, given, ulp, Tensor::reciprocal, v -> v == 0 ? 0 : 1 / v);
            holds(x, given, ulp, Tensor::sqrt, v -> v > 0 ? Math.sqrt(v) : 0);
            holds(x, given, ulp, Tensor::rsqrt, v -> v > 0 ? 1 / Math.sqrt(v) : 0);
            holds(x, given, ulp, Tensor::log, v -> v > 0 ? Math.log(v) : -100);
          }
        });
  }

  private static void holds(
      Tensor x,
      double[] given,
      double ulp,
      UnaryOperator<Tensor> function,
      DoubleUnaryOperator exact) {
    double[] got = function.apply(x).reveal().toDoubles();
    for (int i = 0; i < got.length; i++) {
      double expected = exact.applyAsDouble(given[i]);
      assertThat(got[i])
          .as("at %s", given[i])
          .isCloseTo(expected, within(ulp * (2 + 8 * Math.abs(expected))));
    }
  }

  @Test
  void curvesAreRightOnBothSidesOfTheirTails() {
    Tensor plain = Tensor.arange(28 * 512).sub(14 * 512).div(512.0);
    Session.local(
        PAIR,
        mpc -> {
          Tensor x = Tensor.secret(mpc.party(0), plain::plain);
          for (UnaryOperator<Tensor> curve :
              List.<UnaryOperator<Tensor>>of(
                  Tensor::sigmoid,
                  Tensor::tanh,
                  Tensor::gelu,
                  Tensor::silu,
                  Tensor::softplus,
                  Tensor::erf)) {
            assertThat(
                    Tensor.of(curve.apply(x).reveal()).sub(curve.apply(plain)).abs().max().item())
                .isLessThan(2.6 * 0x1p-16);
          }
        });
  }

  /** Few levels make many ties, and one channel alone is too small for the cheaper ways. */
  @ParameterizedTest
  @CsvSource({"3, 2, 1, 8", "2, 2, 0, 72", "5, 3, 2, 8"})
  void poolsSendEachGradientToTheFirstLargest(int kernel, int stride, int padding, int channels) {
    PoolOptions pool = PoolOptions.kernel(kernel).withStride(stride).withPadding(padding);
    Tensor plain = grid(1, 2, 1, 1, channels, 96, 96);
    int side = (96 + 2 * padding - kernel) / stride + 1;
    Tensor weights = grid(2, 100, 0x1p-10, 1, channels, side, side);
    Tensor expected =
        Tensor.cat(
            1,
            IntStream.range(0, channels)
                .mapToObj(c -> gradient(plain.narrow(1, c, 1), weights.narrow(1, c, 1), pool))
                .toList());
    Session.local(
        PAIR,
        mpc -> {
          Tensor x = Tensor.secret(mpc.party(0), plain::plain);
          Tensor got =
              Tensor.of(gradient(x, Tensor.secret(mpc.party(1), weights::plain), pool).reveal());
          assertThat(got.sub(expected).abs().max().item()).isLessThan(1e-8);
          assertThat(got.eq(0).plain()).isEqualTo(expected.eq(0).plain());
        });
  }

  /** The gradient reaches the pool from a product, and is far below the last place. */
  private static Tensor gradient(Tensor image, Tensor weights, PoolOptions pool) {
    Tensor x = image.withGrad();
    x.maxPool2d(pool).mul(weights).sum().mul(0x1p-16).backward();
    return x.grad().orElseThrow();
  }

  @Test
  void aLargeGradientKeepsItsDigitsAndItsZeros() {
    Tensor rows = grid(3, 200, 0x1p-6, 40, 64).mul(Tensor.arange(64).gt(9));
    Tensor weights = grid(4, 200, 0x1p-8, 64, 50);
    Tensor mix = grid(5, 200, 0x1p-8, 40, 50);
    Session.local(
        PAIR,
        mpc -> {
          Tensor w = Tensor.secret(mpc.party(0), weights::plain).withGrad();
          Tensor.secret(mpc.party(1), rows::plain)
              .matmul(w)
              .mul(Tensor.secret(mpc.party(0), mix::plain))
              .sum()
              .mul(0x1p-20)
              .backward();
          Tensor got = Tensor.of(w.grad().orElseThrow().reveal());
          assertThat(got.sub(rows.t().matmul(mix).mul(0x1p-20)).abs().max().item())
              .isLessThan(1e-9);
          assertThat(got.narrow(0, 0, 10).abs().max().item()).isZero();
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 7})
  void manyPartiesSendTwoWordsEachForAnOpenedOne(int parties) {
    Tensor plain = grid(6, 1000, 1, 9001);
    new Setup(Protocol.DEALER, parties, Setup.Transport.MEMORY)
        .run(
            mpc -> {
              Tensor x = Tensor.secret(mpc.party(2), plain.to(DType.INT)::plain).neg();
              Cost before = mpc.cost();
              Tensor squares = x.mul(x);
              assertThat(mpc.cost().since(before).bytes())
                  .isEqualTo(2L * (parties - 1) * 9001 * Long.BYTES);
              assertThat(squares.reveal().toDoubles())
                  .isEqualTo(plain.square().plain().toDoubles());
              assertThat(x.expand(3, 9001).relu().reveal().toDoubles())
                  .isEqualTo(plain.neg().expand(3, 9001).relu().add(0).plain().toDoubles());
              return true;
            });
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "SPDZ2K, 2, 16",
    "THREE_PARTY, 3, 16",
    "DEALER, 5, 16",
    "DEALER, 2, 8",
    "DEALER, 2, 14"
  })
  void andAreRightElsewhereToo(Protocol protocol, int parties, int bits) {
    exponentsInTwoStagesAreRightAtEveryPowerOfTwo(protocol, parties, bits);
  }
}
