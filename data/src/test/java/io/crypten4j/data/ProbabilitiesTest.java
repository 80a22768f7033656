package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class ProbabilitiesTest {
  private static final List<String> CLASSES = List.of("=low", "high", "\"mid, or so\"");

  @TempDir Path folder;
  private final Trainings trainings = new Trainings();

  @Test
  void theyAreTheSoftmaxOfTheModelDownToTheSmallest() {
    Table a = Tables.of(folder, "y", 60, row -> CLASSES.get(row % 3));
    Table b = Tables.of(folder, "v", 60, row -> row % 3 + "." + row % 5);
    TrainingResult trained = trainings.train(options().withRevealModelTo("a"), a, b).get("a");
    Tensor raw = Tensor.of(new double[][] {{0.2}, {2.1}, {30}, {31}});
    double[] expected =
        trained.revealedModel().orElseThrow().forward(raw).logSoftmax(1).plain().toDoubles();

    Table ids = Tables.of(folder, "y", "", "", "", "");
    Table rows = Tables.of(folder, "v", "0.2", "2.1", "30", "31");
    Predictions got = trainings.predict(asking(true), "b", ids, rows);
    List<List<Double>> columns = List.copyOf(got.probabilities().values());
    for (int i = 0; i < expected.length; i++) {
      assertThat(Math.log(columns.get(i % 3).get(i / 3))).isCloseTo(expected[i], within(0.02));
    }
    assertThat(columns.get(0).get(3)).isBetween(Double.MIN_NORMAL, 1e-9);
    assertThat(Tables.written(folder, got))
        .content()
        .startsWith("id,prediction,probability_=low,probability_high,\"probability_mid, or so\"\n");

    Predictions without = trainings.predict(asking(false), "b", ids, rows);
    assertThat(without.values()).isEqualTo(got.values());
    assertThat(without.probabilities()).isEmpty();
  }

  @Test
  @Tag("long")
  void aPoolGivesThemToo() {
    Table table = Tables.of(folder, "v,y", 40, row -> row % 2 + "." + row % 5 + "," + row % 2);
    trainings.train(options(), table, table);
    Table rows = Tables.of(folder, "v", "0.1", "1.3");
    List<Double> ones = trainings.predict(asking(true), "a", rows, rows).probabilities().get("1");
    assertThat(ones.get(0)).isLessThan(0.5);
    assertThat(ones.get(1)).isGreaterThan(0.5);
  }

  @Test
  void aRegressionIsRefused() {
    Table a = Tables.of(folder, "y", 30, row -> row + ".5");
    Table b = Tables.of(folder, "v", 30, row -> "" + row);
    trainings.train(options().withEpochs(1), a, b);
    assertThatThrownBy(() -> trainings.predict(asking(true), "a", a, b))
        .hasMessageContaining("a regression, which has no classes");
  }

  @Test
  void everyPartyMustAsk() {
    Table table = Tables.of(folder, "v", "1");
    Session.local(
        List.of("a", "b"),
        mpc ->
            assertThatThrownBy(
                    () ->
                        JointPrediction.revealTo(
                            mpc, "a", me -> table, asking(mpc.self().rank() == 0)))
                .hasMessageContaining("reveal-probabilities is 'true' at a but 'false' at b"));
  }

  private TrainingOptions options() {
    return TrainingOptions.of("id", "y")
        .withHidden(List.of())
        .withEpochs(15)
        .withFolder(folder.resolve("model"));
  }

  private PredictionOptions asking(boolean reveal) {
    return PredictionOptions.of(folder.resolve("model"), "id").withRevealProbabilities(reveal);
  }
}
