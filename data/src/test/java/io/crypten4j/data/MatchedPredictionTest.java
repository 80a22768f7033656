package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The label is at a, and is the sign of the column of b. */
@Timeout(600)
class MatchedPredictionTest {
  private static final List<String> PARTIES = List.of("a", "b");

  @TempDir static Path folder;
  private final List<String> notes = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void train() {
    Table a = Tables.of(folder, "u,y", 200, row -> row % 7 + (row % 2 == 0 ? ",low" : ",high"));
    Table b = Tables.of(folder, "v", 200, row -> (row % 2 == 0 ? "-1." : "1.") + row % 5);
    TrainingOptions options =
        TrainingOptions.of("id", "y")
            .withHidden(List.of(4))
            .withEpochs(20)
            .withFolder(folder.resolve("model"));
    Session.local(
        PARTIES,
        mpc -> JointTraining.trainRevealingScore(mpc, me -> me.rank() == 0 ? a : b, options));
  }

  @Test
  void theRecipientGetsTheMatchedIdsInItsOwnOrder() {
    Table a = Tables.parse(folder, "id,u\nq,1\nonly-a,\nz,2\nb,3\n");
    Table b = Tables.parse(folder, "id,v\nz,-1.2\nb,-1.2\nonly-b,1\nother,1\nq,1.2\n");
    assertThat(predict("a", a, b))
        .extracting(Predictions::ids, Predictions::values)
        .containsExactly(List.of("q", "z", "b"), List.of("high", "low", "low"));
    assertThat(predict("b", a, b))
        .extracting(Predictions::ids, Predictions::values)
        .containsExactly(List.of("z", "b", "q"), List.of("low", "low", "high"));
    assertThat(notes)
        .anyMatch(note -> note.endsWith("every owner holds 3 of its 5 ids"))
        .noneMatch(note -> note.contains("missing cell"));
  }

  @Test
  void aBadNumberIsRefusedBeforeTheJoin() {
    Table a = Tables.parse(folder, "id,u\nq,1\n");
    Table b = Tables.parse(folder, "id,v\nx,1\ny,oops\n");
    assertThatThrownBy(() -> predict("a", a, b)).hasMessageContaining("line 3, column 'v'");
  }

  @Test
  void everyPartyMustAskForTheJoin() {
    Table table = Tables.of(folder, "u,v", "1,1");
    Path model = folder.resolve("model");
    Session.local(
        PARTIES,
        mpc ->
            assertThatThrownBy(
                    () -> {
                      if (mpc.self().rank() == 0) {
                        JointPrediction.revealTo(
                            mpc,
                            "a",
                            me -> table,
                            PredictionOptions.of(model, "id")
                                .withRevealMatches(true)
                                .withNotes(notes::add));
                      } else {
                        JointPrediction.revealTo(
                            mpc,
                            "a",
                            me -> table,
                            PredictionOptions.of(model, "id").withNotes(notes::add));
                      }
                    })
                .isInstanceOf(DataException.class)
                .hasMessageContaining("reveal-matches is 'true' at a but 'false' at b"));
  }

  private Predictions predict(String recipient, Table a, Table b) {
    Path model = folder.resolve("model");
    List<Predictions> results =
        Session.localResults(
                PARTIES,
                Settings.defaults(),
                mpc ->
                    JointPrediction.revealTo(
                        mpc,
                        recipient,
                        me -> me.rank() == 0 ? a : b,
                        PredictionOptions.of(model, "id")
                            .withRevealMatches(true)
                            .withNotes(notes::add)))
            .values()
            .stream()
            .flatMap(Optional::stream)
            .toList();
    assertThat(results).hasSize(1);
    return results.get(0);
  }
}
