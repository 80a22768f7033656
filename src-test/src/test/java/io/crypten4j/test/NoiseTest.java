package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.secretLongs;
import static io.crypten4j.test.Programs.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.SecretRandom;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.junit.MultiPartyTest;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Draws cannot be seeded, so each bound is one that a right sampler misses once in 10^12. */
class NoiseTest {
  private static final int DRAWS = 10_000;
  private static final Shape MANY = Shape.of(DRAWS);

  /** By the inequality of Dvoretzky, Kiefer and Wolfowitz, and likewise Hoeffding's. */
  private static final double SLACK = Math.sqrt(Math.log(2e12) / (2 * DRAWS));

  private static double laplace(double x) {
    return x < 0 ? Math.exp(x) / 2 : 1 - Math.exp(-x) / 2;
  }

  private static double normal(double x) {
    return (1 + Tensor.scalar(x / Math.sqrt(2)).erf().plain().item()) / 2;
  }

  private static void assertFollows(
      Tensor draws, double mean, double scale, DoubleUnaryOperator cdf) {
    double[] values = draws.reveal().toDoubles();
    for (double z = -4; z <= 4; z += 0.25) {
      double bound = mean + z * scale;
      assertThat(Arrays.stream(values).filter(value -> value < bound).count() / (double) DRAWS)
          .as("the part below %s at scale %s", z, scale)
          .isCloseTo(cdf.applyAsDouble(z), within(SLACK));
    }
  }

  @ParameterizedTest
  @CsvSource({"2, 16, 0.01", "3, 16, 33554432", "2, 8, 2.5", "3, 24, 1000"})
  void noiseHasItsDistribution(int parties, int bits, double scale) {
    run(
        parties,
        bits,
        mpc -> {
          SecretRandom random = SecretRandom.of(mpc);
          Tensor x = secretLongs(mpc, 7).expand(MANY);
          assertFollows(random.laplace(MANY), 0, 1, NoiseTest::laplace);
          assertFollows(random.addLaplace(x, scale), 7, scale, NoiseTest::laplace);
          assertFollows(random.addNormal(x, scale), 7, scale, NoiseTest::normal);
        });
  }

  @ParameterizedTest
  @CsvSource({"16, 1048576", "16, 4096", "30, 64"})
  void theLastBitsDoNotShowThrough(int bits, double scale) {
    run(
        mpc -> {
          Tensor x = secret(mpc, 0).withFractionalBits(bits).expand(MANY);
          double[] noisy = SecretRandom.of(mpc).addLaplace(x, scale).reveal().toDoubles();
          for (int bit = 0; bit < 24; bit++) {
            int place = bit;
            assertThat(
                    Arrays.stream(noisy)
                        .mapToLong(value -> (long) Math.scalb(value, bits) >> place & 1)
                        .average()
                        .orElseThrow())
                .as("bit %d", bit)
                .isCloseTo(0.5, within(SLACK));
          }
        });
  }

  @Tag("long")
  @MultiPartyTest(protocol = Protocol.TWO_PARTY, timeoutSeconds = 900)
  void noiseHasItsDistributionWithoutADealer(Session mpc) {
    Tensor x = secretLongs(mpc, 7).expand(MANY);
    assertFollows(SecretRandom.of(mpc).addLaplace(x, 2.5), 7, 2.5, NoiseTest::laplace);
  }

  @Test
  void gradientsPassThroughNoise() {
    simulate(
        mpc -> {
          Tensor x = secret(mpc, 1, 2).withGrad();
          assertNear(SecretRandom.of(mpc).addNormal(x.mul(3), 5).sum().gradients(x).get(0), 3, 3);
        });
  }

  @ParameterizedTest
  @CsvSource({"2, 2, 1", "3, 3, 0.000001", "2, 5, 2", "3, 4, 1000"})
  void responsesKeepTheLabelAsOftenAsEpsilonSays(int parties, int classes, double epsilon) {
    run(
        parties,
        16,
        mpc -> {
          double other = 1 / (Math.exp(epsilon) + classes - 1);
          for (Tensor given : List.of(secretLongs(mpc, 1), secret(mpc, 1), secret(mpc, 1).gt(0))) {
            long[] answers =
                SecretRandom.of(mpc)
                    .randomizedResponse(given.expand(MANY), classes, epsilon)
                    .reveal()
                    .toLongs();
            assertThat(Arrays.stream(answers).allMatch(c -> c >= 0 && c < classes)).isTrue();
            for (long c : LongStream.range(0, classes).toArray()) {
              assertThat(
                      Arrays.stream(answers).filter(answer -> answer == c).count() / (double) DRAWS)
                  .as("class %d", c)
                  .isCloseTo(c == 1 ? 1 - (classes - 1) * other : other, within(SLACK));
            }
          }
        });
  }

  @Test
  void badArgumentsAreRefused() {
    simulate(
        mpc -> {
          SecretRandom random = SecretRandom.of(mpc);
          Tensor x = secretLongs(mpc, 0, 1);
          for (double scale : new double[] {0, -1, 1e-6, 1e8, Double.NaN}) {
            assertThatIllegalArgumentException()
                .isThrownBy(() -> random.addLaplace(x, scale))
                .withMessageContaining("expected 2^-16 to 2^25");
          }
          for (double epsilon : new double[] {0, -1, 1e-14, Double.NaN, Double.POSITIVE_INFINITY}) {
            assertThatIllegalArgumentException()
                .isThrownBy(() -> random.randomizedResponse(x, 3, epsilon))
                .withMessageContaining("epsilon is " + epsilon);
          }
          assertThatIllegalArgumentException()
              .isThrownBy(() -> random.randomizedResponse(x, 1, 1))
              .withMessageContaining("1 classes");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> random.randomizedResponse(Tensor.ofLongs(3), 3, 1))
              .withMessageContaining("randomizedResponse");
        });
  }
}
