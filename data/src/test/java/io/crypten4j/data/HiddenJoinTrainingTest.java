package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A row without a match has a wild label, which must count in neither the model nor its score. */
@Tag("long")
class HiddenJoinTrainingTest {
  private static final int ROWS = 300;
  private static final TrainingOptions JOIN = TrainingOptions.of("id", "y").withJoin(true);

  @TempDir Path folder;

  private final Trainings trainings = new Trainings();

  @ParameterizedTest
  @EnumSource(LearnerKind.class)
  void onlyTheMatchedRowsCount(LearnerKind learner) {
    TrainingOptions options =
        JOIN.withLearner(learner)
            .withEpochs(learner == LearnerKind.MLP ? 60 : 4)
            .withFolder(folder.resolve("model"));

    Summary summary =
        trainings.train(options, other(row -> row % 3 > 0), labels()).get("b").summary();

    assertThat(summary.rows()).isEqualTo(ROWS);
    assertThat(summary.score().value()).isLessThan(1.5);
    Predictions predictions =
        trainings.predict(
            folder.resolve("model"), "b", Tables.of(folder, "v", "7"), Tables.of(folder, "u", "3"));
    assertThat(Double.parseDouble(predictions.values().get(0))).isCloseTo(3 + 5 * 7, within(3.0));
  }

  @Test
  void theTrafficDoesNotTellHowManyMatch() {
    TrainingOptions options = JOIN.withEpochs(2);
    Summary all = trainings.train(options, other(row -> true), labels()).get("a").summary();
    Summary some =
        trainings.train(options, other(row -> row % 3 == 1), labels()).get("a").summary();

    assertThat(List.of(some.rounds(), some.bytes(), some.dealerBytes()))
        .isEqualTo(List.of(all.rounds(), all.bytes(), all.dealerBytes()));
    assertThat(trainings.notes).noneMatch(note -> note.contains("every owner holds"));
  }

  @Test
  void tooFewMatchesAndPooledRowsAreRefused() {
    assertThatThrownBy(() -> trainings.train(JOIN, other(row -> row < 4), labels()))
        .hasMessageContaining("have a match");
    assertThatThrownBy(() -> trainings.train(JOIN, labels(), labels()))
        .hasMessageContaining("--join");
  }

  private Table labels() {
    return Tables.of(
        folder,
        "y,u",
        ROWS,
        row -> (row % 3 > 0 ? row % 7 + 5 * (row % 11) : 90 - row % 50) + "," + row % 7);
  }

  /** In the opposite order, and with ids of its own in place of those that it lacks. */
  private Table other(IntPredicate holds) {
    return Tables.parse(
        folder,
        IntStream.range(0, ROWS)
            .map(i -> ROWS - 1 - i)
            .mapToObj(row -> (holds.test(row) ? "r" : "s") + row + "," + row % 11)
            .collect(Collectors.joining("\n", "id,v\n", "\n")));
  }
}
