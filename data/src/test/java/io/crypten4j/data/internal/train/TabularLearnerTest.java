package io.crypten4j.data.internal.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.data.Table;
import io.crypten4j.data.Tables;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.data.Trainings;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.dataset.JointPreprocessing;
import io.crypten4j.data.spi.ModelFiles;
import io.crypten4j.nn.Checkpoints;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A learner that knows nothing of gradient descent gets the whole job around it. */
class TabularLearnerTest {
  @TempDir Path folder;

  /** Least squares in one step, which is exact for a single standardised input. */
  private record OneStep() implements TabularLearner {
    @Override
    public Map<String, String> options() {
      return Map.of("learner", "one step");
    }

    @Override
    public Trainer newTrainer(Dataset data) {
      return new OneStepTrainer(data, new Linear(1, 1, new Random(0)));
    }

    @Override
    public JointPreprocessing.Revealed revealTo(
        Party recipient, Layer model, JointPreprocessing preprocessing) {
      return preprocessing.reveal(recipient, model, Optional.empty());
    }
  }

  private record OneStepTrainer(Dataset data, Linear line) implements TabularLearner.Trainer {
    @Override
    public Layer model() {
      return Sequential.of(List.<Layer>of(line));
    }

    @Override
    public int epochs() {
      return 1;
    }

    @Override
    public void fit(int start, IntConsumer epochsDone) {
      epochsDone.accept(start);
      int[] rows = data.split().training();
      line.weight().set(data.targets(rows).t().matmul(data.inputs(rows)).div(rows.length));
      line.bias().orElseThrow().set(data.targets(rows).mean(0));
      epochsDone.accept(1);
    }

    @Override
    public boolean isCheckpoint(int epochsDone) {
      return epochsDone == 1;
    }

    @Override
    public void save(Checkpoints checkpoints, int epochsDone, Map<String, String> notes) {}

    @Override
    public int restore(Checkpoints checkpoints) {
      return 0;
    }
  }

  @Test
  void anotherLearnerIsScoredSavedAndRevealed() {
    Table labels = Tables.of(folder, "y", 60, row -> "" + (100 + 3 * row));
    Table inputs = Tables.of(folder, "x", 60, row -> "" + row);
    Path out = folder.resolve("model");
    TrainingPlan plan =
        new TrainingPlan(
            Trainings.dataOf(TrainingOptions.of("id", "y")),
            new OneStep(),
            Optional.of(out),
            false,
            Optional.of("a"));
    TrainingJob.Trained trained =
        Session.localResults(
                List.of("a", "b"),
                mpc ->
                    TrainingJob.trainRevealingScore(
                        mpc, party -> Tables.csv(party.rank() == 0 ? labels : inputs), plan))
            .get("a");

    assertThat(trained.summary().model().headline()).isLessThan(0.1);
    Tensor ten = Tensor.of(new double[] {10}, Shape.of(1, 1));
    assertThat(trained.revealedModel().orElseThrow().forward(ten).plain().item())
        .isCloseTo(130, within(0.1));
    assertThat(ModelFiles.saved(out, "b").orElseThrow().metadata())
        .containsEntry("learner", "one step")
        .doesNotContainKey("hidden");
    assertThat(new Trainings().predict(out, "a", labels, inputs).values().get(10))
        .satisfies(value -> assertThat(Double.parseDouble(value)).isCloseTo(130, within(0.1)));
  }
}
