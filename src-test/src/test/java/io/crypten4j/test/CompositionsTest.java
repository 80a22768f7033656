package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertLikePlain;
import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.assertRelative;
import static io.crypten4j.test.Programs.normal;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.LossReduction;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.BatchNorm;
import io.crypten4j.nn.Layer;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Spreads, norms and losses are right whenever their inputs and their result are in range. */
@Tag("long")
class CompositionsTest {
  private static final int[] ROWS = {1};

  private static final Map<String, BinaryOperator<Tensor>> FUNCTIONS =
      Map.of(
          "std", (x, y) -> x.std(1),
          "norm", (x, y) -> x.div(8).norm(2, 1),
          "3-norm", (x, y) -> x.div(8).norm(3, 1),
          "normalize", (x, y) -> x.normalize(1),
          "cosine", (x, y) -> x.cosineSimilarity(x.add(y), 1),
          "layerNorm", (x, y) -> x.layerNorm(Shape.of(x.size(1)), null, null, 1e-12),
          "rmsNorm", (x, y) -> x.rmsNorm(Tensor.ones(x.size(1)), 1e-6),
          "batchNorm", (x, y) -> x.batchNorm(null, null, 1e-5),
          "groupNorm", (x, y) -> x.groupNorm(2, null, null, 1e-9),
          "l1Loss", Tensor::l1Loss);

  @ParameterizedTest
  @CsvSource({"1e-4, 16", "1e-3, 16", "1e-3, 300", "1, 16", "6e4, 16", "1e8, 16", "1e8, 300"})
  void valuesAndGradientsHoldAtAnySize(double size, int width) {
    Tensor x = normal(1, size, 6, width);
    Tensor y = normal(2, size, 6, width);
    for (int parties : new int[] {2, 3}) {
      run(
          parties,
          16,
          mpc ->
              new TreeMap<>(FUNCTIONS)
                  .forEach(
                      (name, function) ->
                          // A norm's gradient is one over the size, which must not leave the result
                          // below all digits.
                          assertLikePlain(
                              mpc,
                              name,
                              t -> function.apply(t, t.isSecret() ? secret(mpc, y) : y),
                              x,
                              Math.max(1, size / 1e3))));
    }
  }

  @ParameterizedTest
  @MethodSource(Setup.ALL)
  void salariesHaveTheirDeviation(Setup setup) {
    setup.run(
        mpc -> {
          assertNear(secret(mpc, 30000, 52000, 95000, 250000).std(), 99241.7);
          return true;
        });
  }

  @Test
  void salariesAndAgesHaveTheirCosine() {
    Tensor salaries = normal(4, 18_000, 2000);
    Tensor ages = salaries.mul(-0.6 * 12 / 18_000).add(normal(5, 0.8 * 12, 2000));
    double cosine = salaries.cosineSimilarity(ages, 0).item();
    assertThat(cosine).isCloseTo(-0.6, within(0.03));
    run(mpc -> assertNear(secret(mpc, salaries).cosineSimilarity(secret(mpc, ages), 0), cosine));
  }

  @ParameterizedTest
  @CsvSource({"60000, 25000", "1e6, 4e5", "0, 1e-3"})
  void aBatchNormLearnsAndUsesRawStatistics(double mean, double deviation) {
    Tensor x = normal(6, deviation, 64, 2).add(mean);
    Function<Tensor, Tensor> both =
        input -> {
          Layer norm = new BatchNorm(2, 1e-9, 1, false);
          return Tensor.stack(0, norm.forward(input), norm.eval().forward(input));
        };
    for (int parties : new int[] {2, 3}) {
      run(parties, 16, mpc -> assertRelative(both.apply(secret(mpc, x)), both.apply(x), 1e-3));
    }
    simulate(mpc -> assertRelative(both.apply(secret(mpc, x)), both.apply(x), 1e-3));
  }

  @Test
  void aSmallSpreadShowsBesideALargeMean() {
    Tensor x = normal(7, 1e-3, 4, 50).add(1e5);
    run(
        mpc -> {
          assertRelative(secret(mpc, x).std(1), x.std(1), 1e-3);
          assertRelative(secret(mpc, x).var(1), x.var(1), 1e-3);
          assertRelative(secret(mpc, x).standardize(ROWS, 0), x.standardize(ROWS, 0), 1e-3);
        });
  }

  @Test
  void equalValuesHaveNoSpread() {
    run(
        mpc -> {
          Tensor x = secret(mpc, Tensor.full(Shape.of(3, 7), 123456.789));
          assertThat(x.std(1).reveal().toDoubles()).containsOnly(0);
          assertThat(x.standardize(ROWS, 0).reveal().toDoubles()).containsOnly(0);
          assertThat(x.mul(0).normalize(1).reveal().toDoubles()).containsOnly(0);
        });
  }

  @Test
  void aMeanSquareMayHaveSquaresOutOfRange() {
    Tensor errors = Tensor.zeros(2000).sliceScatter(Tensor.of(1e6), 0, 0, 1, 1);
    Tensor small = normal(8, 1e-3, 100);
    run(
        mpc -> {
          assertNear(secret(mpc, errors).mseLoss(Tensor.zeros(2000)), 5e8);
          assertNear(secret(mpc, errors).var(), 5e8);
          assertNear(secret(mpc, errors).mseLoss(Tensor.zeros(2000), LossReduction.SUM), 1e12);
          assertRelative(
              secret(mpc, small).mseLoss(secret(mpc, small.flip(0))),
              small.mseLoss(small.flip(0)),
              1e-4);
        });
  }

  @Test
  void aMeanMayHaveASumBeyondTheRing() {
    Tensor x = normal(9, 1e7, 300_000).add(9e8);
    run(
        mpc -> {
          Tensor shared = secret(mpc, x);
          assertRelative(shared.mean(), x.mean(), 1e-12);
          assertRelative(shared.std(), x.std(), 1e-4);
        });
  }
}
