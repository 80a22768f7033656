package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.data.internal.prepare.Scale;
import io.crypten4j.data.internal.prepare.Split;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Training on the ids that all owners hold. */
@Timeout(600)
class MatchedTrainingTest {
  private static final TrainingOptions OPTIONS =
      TrainingOptions.of("id", "y").withHidden(List.of()).withEpochs(15);

  @TempDir Path folder;
  private final double[] v = new Random(2).doubles(260, -1, 1).toArray();
  private final List<String> notes = new CopyOnWriteArrayList<>();

  @Test
  void trainsOnMatchedRowsAloneAndResumes() {
    // The rows that only one owner holds would spoil the label and the scale.
    Table a = table("y", IntStream.range(0, 230), i -> i < 30 ? "" : "" + (v[i] > 0));
    Table b =
        table("v", IntStream.range(0, 230).map(i -> 259 - i), i -> "" + (i < 230 ? v[i] : 1e6));
    TrainingOptions options =
        OPTIONS.withRevealMatches(true).withFolder(folder.resolve("out")).withResume(true);
    TrainingResult result = train(options, options, a, b).get("b");
    assertThat(result.summary().rows()).isEqualTo(200);
    assertThat(result.summary().score().value()).isGreaterThan(0.9);

    Table matched = table("v", IntStream.range(30, 230), i -> "" + v[i]);
    Scale expected =
        Scale.fit(
            matched.numbers("v"), Split.of(matched.csv(), Trainings.dataOf(OPTIONS)).training());
    Path stored = folder.resolve("b.json");
    result.preprocessing().get("b").write(stored);
    Scale fitted =
        Objects.requireNonNull(TablePreprocessing.read(stored).fittedColumns().get(0).scale());
    assertThat(fitted.mean()).isCloseTo(expected.mean(), within(1e-12));
    assertThat(fitted.deviation()).isCloseTo(expected.deviation(), within(1e-12));

    assertThat(train(options, options, a, b).get("a").summary().score().value()).isGreaterThan(0.9);
    assertThat(notes).contains("resuming from the checkpoint after epoch 15 of 15");
  }

  @Test
  void matchesOnlyIfAllAskAndEnoughRowsDo() {
    Table a = table("y", IntStream.range(0, 30), i -> "" + (v[i] > 0));
    Table b = table("v", IntStream.range(25, 60), i -> "" + v[i]);
    TrainingOptions matching = OPTIONS.withRevealMatches(true);
    assertThatThrownBy(() -> train(OPTIONS, OPTIONS, a, b))
        .hasMessageContainingAll("do not line up", "--reveal-matches");
    assertThatThrownBy(() -> train(matching, OPTIONS, a, b))
        .hasMessageContaining("reveal-matches is 'given' at a but 'not given' at b");
    assertThatThrownBy(() -> train(matching, matching, a, b))
        .hasMessageContaining("only 5 ids in common");
  }

  private Table table(String column, IntStream ids, IntFunction<String> cell) {
    return Tables.parse(
        folder,
        ids.mapToObj(i -> (1000 + i) + "," + cell.apply(i) + "\n")
            .collect(Collectors.joining("", "id," + column + "\n", "")));
  }

  private Map<String, TrainingResult> train(
      TrainingOptions atA, TrainingOptions atB, Table... tables) {
    TrainingListener listener =
        new TrainingListener() {
          @Override
          public void note(String note) {
            notes.add(note);
          }
        };
    return Session.localResults(
        List.of("a", "b"),
        Settings.defaults(),
        mpc ->
            JointTraining.trainRevealingScore(
                mpc,
                party -> tables[party.rank()],
                (mpc.self().rank() == 0 ? atA : atB).withListener(listener)));
  }
}
