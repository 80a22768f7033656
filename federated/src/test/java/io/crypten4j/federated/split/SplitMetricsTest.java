package io.crypten4j.federated.split;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sgd;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The layers pass the columns through, so that three of the four rows are answered right. */
class SplitMetricsTest {
  private static final Tensor X = Tensor.of(new double[][] {{1, 0}, {1, 0}, {0, 1}, {1, 0}});
  private static final Tensor CLASSES = Tensor.ofLongs(0, 0, 1, 1);
  private static final Tensor ONE_HOT = Tensor.of(new double[][] {{1, 0}, {1, 0}, {0, 1}, {0, 1}});

  @Test
  void accuracyComparesEachRowWithItsOwnLabel() {
    for (Tensor labels : List.of(CLASSES, CLASSES.reshape(4, 1), ONE_HOT)) {
      assertThat(validate(X, labels, SplitLearner.Builder::revealAccuracy).metrics())
          .isEqualTo(Map.of("accuracy", 0.75));
    }
  }

  @Test
  void oneOutputHasNoAccuracy() {
    assertFails(
        validate(X.slice(1, 0, 1), CLASSES, SplitLearner.Builder::revealAccuracy),
        "two or more classes");
  }

  @Test
  void aMetricGivesOneNumberARow() {
    assertThat(
            validate(X, ONE_HOT, b -> b.revealMean("gap", (out, y) -> out.sub(y).abs().sum(1)))
                .metrics())
        .isEqualTo(Map.of("gap", 0.5));
    assertFails(
        validate(X, CLASSES, b -> b.revealMean("loss", Tensor::crossEntropy)),
        "one number for each row");
    assertFails(
        validate(X, ONE_HOT, b -> b.revealMean("gap", Tensor::sub)), "one number for each row");
  }

  @Test
  void theOwnerOfLabelsRefusesOneThatHasNoOutput() {
    for (Tensor labels :
        List.of(
            Tensor.ofLongs(1, 1, 2, 2), Tensor.ofLongs(1, 1, -1, -1), Tensor.of(0, 1, 0.5, 1))) {
      Map<String, TaskResult> results = execute("train", X, labels, builder -> builder);
      assertFails(results.get("b"), "the training label at index 2 is not a class from 0 to 1");
      assertFails(results.get("a"), "b could");
      assertThat(results.get("a").failure().orElseThrow()).hasMessageNotContaining("index");
    }
  }

  private static void assertFails(TaskResult result, String cause) {
    assertThat(result.code()).isEqualTo(ReturnCode.FAILED);
    assertThat(result.failure().orElseThrow()).hasMessageContaining(cause);
  }

  private static TaskResult validate(
      Tensor x, Tensor labels, UnaryOperator<SplitLearner.Builder> metric) {
    return execute("validate", x, labels, metric).get("a");
  }

  private static Map<String, TaskResult> execute(
      String task, Tensor x, Tensor labels, UnaryOperator<SplitLearner.Builder> metric) {
    return Session.localResults(
        List.of("a", "b"),
        Settings.defaults(),
        mpc -> {
          SplitLearner.Builder builder =
              SplitLearner.builder()
                  .frozenLower(Columns.of(mpc.party("a"), x::plain, x::plain), () -> in -> in)
                  .labels(Columns.of(mpc.party("b"), labels::plain, labels::plain))
                  .upper(mpc.party("a"), () -> identity(x.size(1)))
                  .optimizer(parameters -> Sgd.of(parameters, 0.1))
                  .batchSize(2);
          try (LearnerExecutor executor = new LearnerExecutor(mpc, metric.apply(builder).build())) {
            return executor.execute(task);
          }
        });
  }

  private static Layer identity(int width) {
    Layer layer = new Linear(width, width);
    Tensor eye = Tensor.arange(width).unsqueeze(1).eq(Tensor.arange(width)).to(DType.REAL);
    layer.loadState(Map.of("weight", eye, "bias", Tensor.zeros(width)));
    return layer;
  }
}
