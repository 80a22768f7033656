package io.crypten4j.data.internal.learn;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.data.JointTraining;
import io.crypten4j.data.LearnerKind;
import io.crypten4j.data.Table;
import io.crypten4j.data.Tables;
import io.crypten4j.data.TrainingOptions;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The defaults on tables of several kinds, in the clear, where they are quick to try. */
@Tag("long")
class SgdLearnerTest {
  private static final TrainingOptions DEFAULTS =
      TrainingOptions.of("id", "y").withLearner(LearnerKind.MLP);

  @TempDir Path folder;
  private final Random random = new Random(5);

  @Test
  void findsACurvedBoundaryAmongNoise() {
    assertThat(score(DEFAULTS, 1000, () -> normal(8), x -> x[0] * x[0] + x[7] * x[7] > 1.39))
        .isGreaterThan(0.88);
  }

  @Test
  void separatesTwelveClasses() {
    assertThat(
            score(
                DEFAULTS,
                3000,
                () -> normal(6),
                x -> (int) (6 + 6 * Math.atan2(x[0], x[1]) / Math.PI)))
        .isGreaterThan(0.85);
  }

  @Test
  void hundredsOfColumnsThatMoveTogetherDoNotDiverge() {
    Supplier<double[]> row =
        () -> {
          double common = random.nextGaussian();
          return Arrays.stream(normal(300)).map(x -> common + 0.05 * x).toArray();
        };
    assertThat(score(DEFAULTS, 400, row, x -> x[0])).isLessThan(0.15);
    assertThat(score(DEFAULTS.withHidden(List.of()), 400, row, x -> x[0])).isLessThan(0.15);
  }

  @Test
  void heavyTailsDoNotDiverge() {
    Supplier<double[]> row = () -> Arrays.stream(normal(6)).map(x -> Math.exp(1.5 * x)).toArray();
    // The label's standard deviation is about 13.
    assertThat(score(DEFAULTS, 2000, row, x -> x[0] + x[1])).isLessThan(2);
    assertThat(
            score(DEFAULTS.withHidden(List.of(64, 64)).withEpochs(6), 2000, row, x -> x[0] + x[1]))
        .isLessThan(4);
  }

  private double[] normal(int count) {
    return IntStream.range(0, count).mapToDouble(i -> random.nextGaussian()).toArray();
  }

  private double score(
      TrainingOptions options,
      int rows,
      Supplier<double[]> features,
      Function<double[], Object> label) {
    String names =
        IntStream.range(0, features.get().length)
            .mapToObj(i -> "x" + i + ",")
            .collect(Collectors.joining());
    Table table =
        Tables.of(
            folder,
            names + "y",
            rows,
            row -> {
              double[] x = features.get();
              return Arrays.stream(x)
                      .mapToObj(value -> (float) value + ",")
                      .collect(Collectors.joining())
                  + label.apply(x);
            });
    return JointTraining.scoreAlone(table, options).value();
  }
}
