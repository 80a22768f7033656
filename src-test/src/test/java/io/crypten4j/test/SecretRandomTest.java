package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.secretLongs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.SecretRandom;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Draws cannot be seeded, so each bound is one that a right sampler passes but once in 10^8. */
class SecretRandomTest {
  private static final Shape MANY = Shape.of(10_000);

  private static void assertMoment(Tensor draws, int power, double expected, double variance) {
    double[] values = draws.reveal().toDoubles();
    assertThat(Arrays.stream(values).map(value -> Math.pow(value, power)).average().orElseThrow())
        .as("moment %d", power)
        .isCloseTo(expected, within(6.5 * Math.sqrt(variance / values.length)));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void drawsHaveTheirMoments(int parties) {
    run(
        parties,
        16,
        mpc -> {
          SecretRandom random = SecretRandom.of(mpc);
          Tensor uniform = random.uniform(MANY);
          assertThat(Arrays.stream(uniform.reveal().toDoubles()).allMatch(u -> u >= 0 && u < 1))
              .isTrue();
          assertMoment(uniform, 1, 0.5, 1.0 / 12);
          assertMoment(uniform, 2, 1.0 / 3, 4.0 / 45);
          Tensor normal = random.normal(MANY);
          assertMoment(normal, 1, 0, 1);
          assertMoment(normal, 2, 1, 2);
          assertMoment(normal, 4, 3, 120);
          for (double p : new double[] {0, 0.3, 1}) {
            assertMoment(random.bernoulli(p, MANY), 1, p, p * (1 - p));
            assertMoment(random.bernoulli(secret(mpc, p).expand(MANY)), 1, p, p * (1 - p));
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void allOrdersOfFourRowsAreEquallyLikely(int parties) {
    run(
        parties,
        16,
        mpc -> {
          Tensor rows = secretLongs(mpc, 0, 1, 2, 3);
          Tensor orders =
              Tensor.stack(
                  0, Stream.generate(() -> SecretRandom.of(mpc).shuffle(rows)).limit(720).toList());
          Map<Long, Long> counts =
              Arrays.stream(orders.matmul(Tensor.ofLongs(1000, 100, 10, 1)).reveal().toLongs())
                  .boxed()
                  .collect(Collectors.groupingBy(order -> order, Collectors.counting()));
          assertThat(counts).hasSize(24);
          assertThat(counts.values().stream().mapToDouble(n -> (n - 30.0) * (n - 30) / 30).sum())
              .as("chi-square")
              .isLessThan(90);
        });
  }

  @Test
  void choiceFollowsItsWeightsAndNeverPicksAZero() {
    run(
        mpc -> {
          Tensor weights = Tensor.of(0, 1, 0, 3, 0);
          for (Tensor given :
              List.of(
                  weights,
                  secret(mpc, weights),
                  secret(mpc, weights.mul(0x1p-16)),
                  secret(mpc, weights.mul(2e8)),
                  secretLongs(mpc, 0, 1, 0, 3, 0))) {
            Tensor picks = SecretRandom.of(mpc).choice(given, 2000);
            assertThat(picks.reveal().toLongs()).containsOnly(1, 3);
            assertMoment(picks, 1, 2.5, 0.75);
          }
        });
  }

  @Test
  void shuffledRowsLineUpAndPassTheirGradientBack() {
    run(
        3,
        16,
        mpc -> {
          Tensor x = secret(mpc, 1, 2, 3, 4, 5, 6).withGrad();
          List<Tensor> both =
              SecretRandom.of(mpc).shuffle(List.of(x, Tensor.of(10, 20, 30, 40, 50, 60)));
          assertNear(both.get(1).sub(both.get(0).mul(10)), new double[6]);
          assertNear(both.get(0).dot(both.get(1)).gradients(x).get(0), 10, 20, 30, 40, 50, 60);
        });
  }

  @Test
  void dropoutKeepsTheMeanAndUsesOneMaskBothWays() {
    run(
        mpc -> {
          Tensor x = secret(mpc, Tensor.full(MANY, 1)).withGrad();
          Tensor y = x.dropout(0.75);
          assertThat(y.reveal().toDoubles()).containsOnly(0, 4);
          assertMoment(y, 1, 1, 3);
          assertThat(y.sum().gradients(x).get(0).reveal().toDoubles())
              .isEqualTo(y.reveal().toDoubles());
          assertThat(x.dropout(1).reveal().toDoubles()).containsOnly(0);
          assertThat(x.dropout(0).reveal().toDoubles()).containsOnly(1);
        });
  }
}
