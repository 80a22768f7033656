package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class HonestScoresTest {
  private static final int ROWS = 200;

  @TempDir Path folder;
  private final Trainings trainings = new Trainings();
  private final Random random = new Random(3);

  @Test
  void onlyTheLabelsOwnerHasItsScoreAloneAndItsFileStays() {
    Table a = Tables.of(folder, "u,y", ROWS, row -> (row == 0 ? "" : noise()) + "," + row % 2);
    Table b = Tables.of(folder, "v", ROWS, row -> row % 2 + "." + row % 5);
    Map<String, TrainingResult> results = trainings.train(options(), a, b);
    Summary owners = results.get("a").summary();
    Summary others = results.get("b").summary();
    assertThat(trainings.notes).isNotEmpty().doesNotHaveDuplicates();
    assertThat(owners.alone()).contains(JointTraining.scoreAlone(a, options()));
    assertThat(owners.isNoBetterThanGuessing()).isFalse();
    assertThat(owners.isNoBetterThanAlone()).isFalse();
    assertThat(owners.score().auc()).hasValue(1);
    assertThat(others.alone()).isEmpty();
    assertThat(others.guessing()).isPresent().isEqualTo(owners.guessing());
    assertThat(Summary.read(folder.resolve("out/summary.json"))).isEqualTo(owners);
  }

  @Test
  @Tag("long")
  void aPartnerThatAddsNothingIsFoundOut() {
    Table a = Tables.of(folder, "u,y", ROWS, row -> row + "," + (row + 30 * random.nextGaussian()));
    Table b = Tables.of(folder, "v", ROWS, row -> noise());
    Summary summary = trainings.train(options(), a, b).get("a").summary();
    assertThat(summary.isNoBetterThanGuessing()).isFalse();
    assertThat(summary.isNoBetterThanAlone()).isTrue();
    assertThat(summary.guessing().orElseThrow().value()).isBetween(50.0, 80.0);
  }

  @Test
  @Tag("long")
  void anOwnerOfTheLabelAloneHasNoScore() {
    Table a = Tables.of(folder, "y", ROWS, row -> row % 10 == 0 ? "yes" : "no");
    Table b = Tables.of(folder, "v", ROWS, row -> noise());
    Summary summary = trainings.train(options(), a, b).get("a").summary();
    assertThat(summary.alone()).isEmpty();
    assertThat(summary.isNoBetterThanGuessing()).isTrue();
  }

  @Test
  @Tag("long")
  void aPoolKeepsTheGuessThatWouldTellOfASmallOwnersLabels() {
    IntFunction<String> cells = row -> noise() + "," + (row % 3 == 0 ? "yes" : "no");
    Table large = Tables.of(folder, "u,y", 200, cells);
    TrainingOptions options = options().withEpochs(1);
    Summary small =
        trainings.train(options, large, Tables.of(folder, "u,y", 12, cells)).get("a").summary();
    assertThat(small.guessing()).isEmpty();
    assertThat(small.isNoBetterThanGuessing()).isTrue();
    assertThat(trainings.train(options, large, large).get("a").summary().guessing()).isPresent();
  }

  @Test
  void aSummaryOfTheFirstReleaseOpens() throws IOException {
    String json = "{\"version\":1,\"rows\":9,\"held_out_rows\":2,\"epochs\":1,\"accuracy\":0.5}";
    Summary summary = Summary.read(Files.writeString(folder.resolve("summary.json"), json));
    assertThat(summary.score()).hasToString("accuracy 0.500 on 2 held-out rows");
    assertThat(summary.score().details()).isEqualTo("accuracy 0.500");
    assertThat(summary.guessing()).isEmpty();
    assertThat(summary.isNoBetterThanGuessing()).isFalse();
  }

  private String noise() {
    return String.valueOf(random.nextInt(100));
  }

  private TrainingOptions options() {
    return TrainingOptions.of("id", "y")
        .withHidden(List.of())
        .withEpochs(20)
        .withFolder(folder.resolve("out"));
  }
}
