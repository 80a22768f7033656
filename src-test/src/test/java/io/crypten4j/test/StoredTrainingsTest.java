package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.data.JointPrediction;
import io.crypten4j.data.JointTraining;
import io.crypten4j.data.PredictionOptions;
import io.crypten4j.data.Summary;
import io.crypten4j.data.Table;
import io.crypten4j.data.TrainingListener;
import io.crypten4j.data.TrainingOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code crypten train} of release 0.1.0 stored predicts as it did then, and resumes. */
@Timeout(300)
class StoredTrainingsTest {

  private static final List<String> PARTIES = List.of("clinic", "lab");

  @TempDir Path folder;
  private final List<String> notes = new CopyOnWriteArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {"pooled-amounts", "pooled-classes", "joined-percents"})
  void aModelPredictsTheSame(String sample) throws IOException {
    copy(sample);
    assertPredictsAsThen();
  }

  /** The last ten epochs again, and then none from the checkpoint that this release saved. */
  @ParameterizedTest
  @ValueSource(strings = {"pooled-amounts", "pooled-classes", "joined-percents"})
  void anInterruptedRunEndsWithTheSameModel(String sample) throws IOException {
    copy(sample);
    Summary then = Summary.read(folder.resolve("trained/summary.json"));
    Files.delete(folder.resolve("trained/summary.json"));
    for (String party : PARTIES) {
      for (String file :
          List.of("model.shares", "preprocessing.json", "checkpoints/checkpoint-2.shares")) {
        Files.delete(folder.resolve("trained").resolve(party).resolve(file));
      }
    }
    for (int epoch : new int[] {50, 60}) {
      // The first names no layers, as a run between two parties alone did not need to.
      assertThat(resume(epoch == 60).score().value()).isCloseTo(then.score().value(), within(0.01));
      assertThat(notes).contains("resuming from the checkpoint after epoch " + epoch + " of 60");
      assertPredictsAsThen();
    }
    assertThat(folder.resolve("trained/clinic/preprocessing.json"))
        .content()
        .doesNotContainIgnoringCase("zeitz");
  }

  @Test
  void aChangedTableIsRefused() throws IOException {
    copy("pooled-classes");
    Path table = folder.resolve("lab.csv");
    Files.writeString(table, Files.readString(table).replaceFirst("Zeitz", "Bonn"));
    assertThatThrownBy(() -> resume(true)).hasMessageContaining("the table of lab");
  }

  private Summary resume(boolean namesLayers) {
    TrainingListener listener =
        new TrainingListener() {
          @Override
          public void note(String note) {
            notes.add(note);
          }
        };
    TrainingOptions options =
        TrainingOptions.of("id", "y")
            .withEpochs(60)
            .withFolder(folder.resolve("trained"))
            .withResume(true)
            .withListener(listener);
    return Session.localResults(
            PARTIES,
            Settings.defaults(),
            mpc ->
                JointTraining.trainRevealingScore(
                        mpc,
                        me -> table(me.name()),
                        namesLayers ? options.withHidden(List.of()) : options)
                    .summary())
        .get("lab");
  }

  private void assertPredictsAsThen() {
    PredictionOptions options = PredictionOptions.of(folder.resolve("trained"), "id");
    List<String> now =
        Session.localResults(
                PARTIES,
                Settings.defaults(),
                mpc ->
                    JointPrediction.revealTo(
                        mpc, "clinic", me -> table(me.name() + "-new"), options))
            .get("clinic")
            .orElseThrow()
            .values();
    Table then = table("predictions");
    if (then.isNumeric("prediction")) {
      // The labels' deviation is about 4.
      assertThat(now.stream().mapToDouble(Double::parseDouble).toArray())
          .containsExactly(then.numbers("prediction"), within(0.02));
    } else {
      assertThat(now).isEqualTo(then.text("prediction"));
    }
  }

  private Table table(String name) {
    return Table.read(folder.resolve(name + ".csv"), "id");
  }

  private void copy(String sample) throws IOException {
    Samples.copy("0.1.0/" + sample, folder);
  }
}
