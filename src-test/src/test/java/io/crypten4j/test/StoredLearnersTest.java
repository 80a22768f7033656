package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.data.JointPrediction;
import io.crypten4j.data.JointTraining;
import io.crypten4j.data.PredictionOptions;
import io.crypten4j.data.Predictions;
import io.crypten4j.data.Summary;
import io.crypten4j.data.Table;
import io.crypten4j.data.TrainingListener;
import io.crypten4j.data.TrainingOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What {@code crypten train} of release 0.2.0 stored for each learner predicts as it did then, and
 * resumes.
 */
@Timeout(300)
class StoredLearnersTest {
  private static final List<String> PARTIES = List.of("clinic", "lab");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "joined, trees",
    "joined, linear",
    "joined, mlp",
    "joined, trees-simulated",
    "pooled, trees",
    "pooled, mlp"
  })
  void aModelPredictsTheSame(String layout, String run) throws IOException {
    Samples.copy("0.2.0/" + layout, folder);
    assertPredictsAsThen(run, table(run + "/predictions"), 1e-3);
  }

  /**
   * Trees go on from their last checkpoint, since rounding may tip the choice of a further split.
   */
  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "joined, trees, 8",
    "joined, linear, 4",
    "joined, mlp, 50",
    "pooled, trees, 8",
    "pooled, mlp, 50"
  })
  void anInterruptedRunEndsWithTheSameModel(String layout, String run, int epoch)
      throws IOException {
    Samples.copy("0.2.0/" + layout, folder);
    Table then = table(run + "/predictions");
    int epochs = Summary.read(folder.resolve(run + "/summary.json")).epochs();
    for (String party : PARTIES) {
      Path own = folder.resolve(run).resolve(party);
      Files.delete(own.resolve("model.shares"));
      Files.delete(own.resolve("preprocessing.json"));
      if (epoch < epochs) {
        Files.delete(own.resolve("checkpoints/checkpoint-2.shares"));
      }
    }
    List<String> notes = new CopyOnWriteArrayList<>();
    TrainingListener listener =
        new TrainingListener() {
          @Override
          public void note(String note) {
            notes.add(note);
          }
        };
    TrainingOptions options =
        TrainingOptions.of("id", "y")
            .withEpochs(epochs)
            .withFolder(folder.resolve(run))
            .withResume(true)
            .withListener(listener);
    Session.local(
        PARTIES,
        mpc ->
            JointTraining.trainRevealingScore(
                mpc, me -> table(me.name()), run.equals("trees") ? options.withDepth(2) : options));
    assertThat(notes).anyMatch(note -> note.matches("resuming .* " + epoch + " of " + epochs));
    assertPredictsAsThen(run, then, 0.02);
  }

  @Test
  void summary() {
    Summary summary = Summary.read(Samples.at("0.2.0/joined/trees/summary.json"));
    assertThat(summary.score().details()).isEqualTo("accuracy 1.000, AUC 1.000, log loss 0.084");
    assertThat(summary.guessing().orElseThrow().details())
        .isEqualTo("accuracy 0.333, AUC 0.500, log loss 0.725");
    assertThat(summary.alone().orElseThrow().details())
        .isEqualTo("accuracy 0.833, AUC 1.000, log loss 0.224");
    assertThat(summary.isNoBetterThanGuessing()).isFalse();
  }

  /** Only users' programs read this file, so the same tables must still give the same content. */
  @Tag("long")
  @Test
  void columnsOfARevealedPool() throws IOException {
    Samples.copy("0.2.0/pooled", folder);
    TrainingOptions options =
        TrainingOptions.of("id", "y")
            .withEpochs(1)
            .withRevealModelTo("clinic")
            .withFolder(folder.resolve("now"));
    Session.local(
        PARTIES, mpc -> JointTraining.trainRevealingScore(mpc, me -> table(me.name()), options));
    JsonObject sample = columns("trees");
    JsonObject written = columns("now");
    // The order of a pool's categories is random.
    assertThat(written.remove("inputs").getAsJsonArray())
        .containsExactlyInAnyOrderElementsOf(sample.remove("inputs").getAsJsonArray());
    assertThat(written).isEqualTo(sample);
  }

  private JsonObject columns(String run) throws IOException {
    return JsonParser.parseString(Files.readString(folder.resolve(run + "/lab/model-columns.json")))
        .getAsJsonObject();
  }

  private void assertPredictsAsThen(String run, Table then, double tolerance) {
    PredictionOptions options =
        PredictionOptions.of(folder.resolve(run), "id")
            .withRevealProbabilities(!then.isNumeric("prediction"));
    Settings settings =
        Settings.defaults()
            .withProtocol(run.endsWith("simulated") ? Protocol.SIMULATE : Protocol.DEALER);
    Predictions predictions =
        Session.localResults(
                PARTIES,
                settings,
                mpc ->
                    JointPrediction.revealTo(
                        mpc, "clinic", me -> table(me.name() + "-new"), options))
            .get("clinic")
            .orElseThrow();
    predictions.write(folder.resolve("now.csv"));
    Table now = table("now");
    assertThat(now.columns()).isEqualTo(then.columns());
    for (String column : then.columns()) {
      if (then.isNumeric(column)) {
        assertThat(now.numbers(column)).containsExactly(then.numbers(column), within(tolerance));
      } else {
        assertThat(now.text(column)).isEqualTo(then.text(column));
      }
    }
    // The last row is from a site that no training saw.
    predictions.writeWarnings(folder.resolve("warnings.csv"));
    assertThat(folder.resolve("warnings.csv"))
        .hasSameTextualContentAs(Samples.at("0.2.0/joined/trees/warnings.csv"));
  }

  private Table table(String name) {
    return Table.read(folder.resolve(name + ".csv"), "id");
  }
}
