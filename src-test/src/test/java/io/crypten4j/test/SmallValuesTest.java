package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.assertRelative;
import static io.crypten4j.test.Programs.normal;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.SecretRandom;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.core.io.Shares;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sgd;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Small weights and inputs keep their digits, secret or public, and ordinary ones cost no more. */
class SmallValuesTest {
  private static final Tensor COLUMN_SIZES = Tensor.of(1e8, 3e5, 40, 0.3, 1e-5);

  @ParameterizedTest
  @MethodSource(Setup.ALL)
  void tinyWeightsScoreRawAmounts(Setup setup) {
    Tensor x = normal(1, 1, 6, 5).mul(COLUMN_SIZES);
    Tensor w = normal(2, 1, 2, 5).div(COLUMN_SIZES);
    setup.run(
        mpc -> {
          assertRelative(
              secret(mpc, x).linear(Tensor.secret(mpc.party(setup.parties() - 1), w::plain)),
              x.linear(w),
              1e-4);
          assertRelative(secret(mpc, x).linear(w), x.linear(w), 1e-4);
          assertRelative(x.linear(secret(mpc, w)), x.linear(w), 1e-4);
          assertRelative(
              secret(mpc, x).mul(secret(mpc, w.select(0, 0))), x.mul(w.select(0, 0)), 1e-4);
          return true;
        });
  }

  @ParameterizedTest
  @CsvSource({"2, 20", "2, 2000", "3, 20", "3, 2000"})
  void aLargeFactorBringsBackTheDigitsOfAComputedValue(int parties, int count) {
    Tensor x = normal(5, 50, count).round().add(0.25).div(128);
    run(
        parties,
        16,
        mpc -> {
          Tensor tiny = secret(mpc, x).div(5000.0);
          assertNear(tiny.mul(5000.0), x.plain().toDoubles());
          assertNear(tiny.mul(5000L), x.plain().toDoubles());
          assertNear(tiny.div(1 / 5000.0), x.plain().toDoubles());
          Tensor deep = tiny;
          for (int step = 0; step < 7; step++) {
            deep = deep.neg();
          }
          assertNear(deep.mul(-5000.0), x.plain().toDoubles());
          assertRelative(tiny.mul(6e4).mul(6e4).mul(300.0), x.mul(2.16e8), 1e-4);
          assertThat(tiny.sub(1).relu().mul(1000.0).reveal().toDoubles()).containsOnly(0.0);
          Tensor y = secret(mpc, x.div(2));
          assertNear(y.mul(y).mul(3000.5), x.square().mul(3000.5 / 4).plain().toDoubles());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {12, 16, 20})
  void oneSmallColumnInALargeMatrixIsNoticed(int bits) {
    Tensor sizes = Tensor.ones(200).sliceScatter(Tensor.of(3e5), 0, 77, 78, 1);
    Tensor x = normal(3, 1, 50, 200).mul(sizes);
    Tensor w = normal(4, 0.1, 64, 200).div(sizes);
    run(
        2,
        bits,
        mpc -> {
          assertRelative(secret(mpc, x).linear(secret(mpc, w)), x.linear(w), 2e-3);
          assertRelative(secret(mpc, x).linear(w), x.linear(w), 2e-3);
        });
  }

  @Test
  void convolutionsKeepTinyKernels() {
    Tensor image = normal(5, 6e4, 2, 3, 20, 20);
    Tensor kernel = normal(6, 2e-6, 4, 3, 3, 3);
    ConvOptions options = ConvOptions.defaults();
    run(
        mpc ->
            assertRelative(
                secret(mpc, image).conv2d(secret(mpc, kernel), null, options),
                image.conv2d(kernel, null, options),
                1e-4));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void smallActivationsStaySmallAndRight(int parties) {
    Tensor x = normal(7, 1e-5, 40, 30);
    Tensor first = normal(8, 0.3, 30, 30);
    Tensor last = normal(9, 1e5, 4, 30);
    List<UnaryOperator<Tensor>> middles =
        List.of(
            Tensor::relu,
            Tensor::abs,
            Tensor::leakyRelu,
            t -> t.clamp(-1e-5, 2e-5),
            t -> t.sort(1).values(),
            t -> t.sub(t.max(1, true).values()),
            t -> t.sub(t.mean(0)),
            t -> t.cumsum(1).flip(0),
            t -> Tensor.cat(0, t.narrow(0, 5, 9), t.t().t()),
            t -> t.mul(0.37).div(3),
            t -> t.where(t.gt(3e-6), t.neg()));
    run(
        parties,
        16,
        mpc -> {
          Tensor hidden = secret(mpc, x).linear(secret(mpc, first));
          for (UnaryOperator<Tensor> middle : middles) {
            assertRelative(
                middle.apply(hidden).linear(secret(mpc, last)),
                middle.apply(x.linear(first)).linear(last),
                2e-3);
          }
          assertRelative(hidden.argmax(1), x.linear(first).argmax(1), 0);
        });
  }

  @Test
  void functionsSeeTinyArguments() {
    run(
        mpc -> {
          assertNear(secret(mpc, 2e-5, 1e-6).log(), Math.log(2e-5), Math.log(1e-6));
          assertNear(secret(mpc, 1e9, 0.5, 1e-6, -1e-7).reciprocal(), 1e-9, 2, 1e6, -1e7);
          assertNear(secret(mpc, 3e-7, -2e-6).div(secret(mpc, 1e-7, 4e-6)), 3, -0.5);
          assertNear(secret(mpc, 1e-8, 4e8).rsqrt().mul(secret(mpc, 1, 2e4)), 1e4, 1);
          assertNear(secret(mpc, 1e-8).sqrt().mul(secret(mpc, 1e4)), 1);
          Tensor many = normal(10, 1, 5000).abs().sliceScatter(Tensor.of(3e-6), 0, 9, 10, 1);
          assertNear(secret(mpc, many).log(), many.log().plain().toDoubles());
        });
  }

  @Test
  void tinyValuesComeBackAndCompareAsThemselves() {
    run(
        mpc -> {
          Tensor x = secret(mpc, 1e-7, -3e-6, 2e5);
          assertThat(x.reveal().toDoubles())
              .containsExactly(new double[] {1e-7, -3e-6, 2e5}, within(1e-10));
          assertNear(x.gt(0), 1, 0, 1);
          assertNear(x.floor(), 0, -1, 2e5);
          assertNear(x.ceil(), 1, 0, 2e5);
          assertNear(x.eq(1e-7), 1, 0, 0);
          assertNear(x.lt(secret(mpc, 2e-7, -4e-6, 2e5)), 1, 0, 0);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {14, 16, 20})
  void savedSharesKeepTheirDigitsAndMasks(int bits, @TempDir Path folder) {
    Tensor w = Tensor.of(4e-6, -2.2e-7, 3).reshape(3, 1);
    Tensor x = Tensor.of(9e5, 2e6, 0.5).reshape(1, 3);
    run(
        mpc ->
            Shares.save(
                mpc,
                Map.of(
                    "w",
                    secret(mpc, w).t(),
                    "masked",
                    secret(mpc, 1, 2).add(Tensor.of(0, Double.NEGATIVE_INFINITY))),
                folder.resolve(mpc.self().name())));
    run(
        2,
        bits,
        mpc -> {
          LoadedShares loaded = Shares.load(mpc, folder.resolve(mpc.self().name()));
          assertRelative(secret(mpc, x).linear(Tensor.of(loaded.secret("w"))), x.matmul(w), 1e-4);
          assertThat(loaded.secret("masked").reveal().toDoubles())
              .containsExactly(1, Double.NEGATIVE_INFINITY);
        });
  }

  @Test
  void tinyWeightsSurviveTraining() {
    Tensor x = normal(11, 1e5, 32, 3);
    Tensor y = normal(12, 1, 32, 1);
    Function<UnaryOperator<Tensor>, Tensor> train =
        place -> {
          Parameter w = new Parameter(place.apply(Tensor.of(2e-6, -7e-6, 1e-5).reshape(3, 1)));
          Optimizer sgd = Sgd.of(List.of(w), 1e-11, 0.5);
          for (int step = 0; step < 5; step++) {
            sgd.zeroGrad();
            place.apply(x).matmul(w.get()).mseLoss(place.apply(y)).backward();
            sgd.step();
          }
          return w.get().detach();
        };
    run(mpc -> assertRelative(train.apply(t -> secret(mpc, t)), train.apply(t -> t), 2e-3));
  }

  @Test
  void ordinaryValuesCostWhatExactOnesDo() {
    Function<Tensor, List<Long>> cost =
        values ->
            run(
                2,
                Settings.defaults(),
                mpc -> {
                  secret(mpc, values)
                      .linear(secret(mpc, values), secret(mpc, values.select(0, 0)))
                      .relu()
                      .reveal();
                  return List.of(mpc.cost().rounds(), mpc.cost().bytes(), mpc.cost().dealerBytes());
                });
    assertThat(cost.apply(normal(13, 0.05, 100, 100))).isEqualTo(cost.apply(Tensor.ones(100, 100)));
    assertThat(cost.apply(normal(13, 1e-4, 100, 100)))
        .isNotEqualTo(cost.apply(Tensor.ones(100, 100)));
  }

  @Test
  void noiseHidesEveryDigit() {
    run(
        mpc -> {
          Tensor x = secret(mpc, normal(14, 1e-6, 20));
          SecretRandom random = SecretRandom.of(mpc);
          for (Tensor noisy :
              List.of(
                  random.addLaplace(x, 1),
                  random.addNormal(x, 1),
                  x.add(random.normal(x.shape())),
                  x.add(random.laplace(x.shape()).mul(0.5)))) {
            assertThat(DoubleStream.of(noisy.reveal().toDoubles()))
                .allMatch(value -> value % Reference.ULP == 0);
          }
        });
  }

  @Test
  void noiseHidesEveryDigitWhereverItHasBeenMoved() {
    run(
        mpc -> {
          Tensor x = secret(mpc, normal(14, 1e-6, 20));
          SecretRandom random = SecretRandom.of(mpc);
          Tensor halves = Tensor.cat(0, random.normal(Shape.of(10)), random.normal(Shape.of(10)));
          for (Tensor noise : List.of(halves, random.normal(Shape.of()), halves.flip(0).neg())) {
            assertThat(DoubleStream.of(x.add(noise).reveal().toDoubles()))
                .allMatch(value -> value % Reference.ULP == 0);
          }
        });
  }

  @Test
  void lowLimbsDoNotWrapUnderLargeFactors() {
    run(
        mpc -> {
          assertNear(secret(mpc, 7e-6).mul(2_000_000L).mul(1_000_000L), 1.4e7);
          assertNear(secret(mpc, 1e9).expand(100).sum().mul(secret(mpc, 3e-6)), 3e5);
        });
    Tensor x = Tensor.full(Shape.of(2, 500), 1000);
    Tensor w = Tensor.full(Shape.of(2, 500), 1e-5);
    run(2, 24, mpc -> assertRelative(secret(mpc, x).linear(secret(mpc, w)), x.linear(w), 1e-4));
  }

  @Test
  void theLeastValueLessItselfIsZero() {
    run(
        mpc -> {
          Tensor x = secret(mpc, 0.1, 0.3, 0.7);
          assertNear(secret(mpc, 1, 1, 3).div(x.sub(x.min())), 0, 5, 5);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50, 3000})
  void ordinaryWeightsKeepTheirDigitsBesideRawAmountsThatCancel(int rows) {
    Tensor x = normal(15, 20, rows, 40).add(50_000);
    Tensor w = normal(16, 0.02, 40).add(0.1);
    Tensor bias = w.sum().mul(-50_000);
    Tensor expected = x.matmul(w).add(bias);
    run(
        mpc -> {
          assertRelative(
              secret(mpc, x).matmul(secret(mpc, w)).add(secret(mpc, bias)), expected, 1e-3);
          assertRelative(secret(mpc, x).matmul(w).add(bias), expected, 1e-3);
          assertRelative(
              secret(mpc, x).mul(secret(mpc, w)).sum(1).add(secret(mpc, bias)), expected, 1e-3);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void publicFactorsMayShrinkValuesAndRestoreThem(int parties) {
    Tensor x = normal(17, 1, 30, 64);
    Tensor gains = normal(18, 1e-5, 64);
    Tensor w = normal(19, 1e4, 3, 64);
    run(
        parties,
        16,
        mpc -> {
          assertRelative(
              secret(mpc, x).mul(1e-5).add(secret(mpc, gains)).mul(1e5),
              x.mul(1e-5).add(gains).mul(1e5),
              1e-3);
          assertRelative(secret(mpc, x).div(1e5).mul(100_000L), x, 1e-3);
          assertRelative(
              secret(mpc, x).mul(gains).linear(secret(mpc, w)), x.mul(gains).linear(w), 1e-3);
        });
  }
}
