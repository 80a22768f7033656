package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The label depends on a product of two owners' columns, which no linear model finds. */
class BoostedTreesTest {
  private static final int ROWS = 300;
  private static final TrainingOptions DEFAULTS = TrainingOptions.of("id", "y");

  @TempDir Path folder;

  private final Trainings trainings = new Trainings();
  private final int[] u = new Random(1).ints(ROWS, 0, 6).toArray();
  private final int[] v = new Random(2).ints(ROWS, 0, 6).toArray();

  @Test
  void treesFindWhatALinearModelMisses() {
    Summary linear =
        summary(DEFAULTS.withLearner(LearnerKind.LINEAR), labels(this::amount), other());
    Summary trees = summary(DEFAULTS.withEpochs(8), labels(this::amount), other());

    assertThat(linear.score().value()).isGreaterThan(25);
    assertThat(trees.score().value()).isLessThan(12);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(Protocol.class)
  void everyProtocolGrowsTheTreesOfThePlainLearner(Protocol protocol) {
    TrainingOptions options = DEFAULTS.withDepth(2).withEpochs(3);
    Table whole =
        Tables.of(folder, "y,u,v", ROWS, row -> amount(row) + "," + u[row] + "," + v[row]);
    List<Table> tables = new ArrayList<>(List.of(labels(this::amount), other()));
    if (protocol == Protocol.THREE_PARTY) {
      tables.add(1, Tables.of(folder, "constant", ROWS, row -> "1"));
    }
    trainings.settings = Settings.defaults().withProtocol(protocol);

    assertThat(summary(options, tables.toArray(Table[]::new)).score().value())
        .isCloseTo(JointTraining.scoreAlone(whole, options).value(), within(0.05));
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void classesAreFoundInJoinedAndInPooledTables(int classes) {
    IntFunction<String> label =
        row ->
            (u[row] > 3) == (v[row] > 1) ? "same" : u[row] > 3 || classes == 2 ? "first" : "second";
    IntFunction<String> cells = row -> label.apply(row) + "," + u[row] + "," + v[row];
    Table first = Tables.of(folder, "y,u,v", 100, cells);
    Table second = Tables.of(folder, "y,u,v", ROWS - 100, row -> cells.apply(100 + row));

    assertThat(summary(DEFAULTS.withEpochs(8), labels(label), other()).score().value())
        .isEqualTo(1);
    assertThat(summary(DEFAULTS.withEpochs(8), first, second).score().value()).isEqualTo(1);
  }

  @Test
  void noiseEndsTheTreesEarlyAndASignalDoesNot() {
    Table noise = labels(row -> "" + new Random(row * 7919L).doubles(3).sum());

    assertThat(summary(DEFAULTS, noise, other()).epochs()).isLessThanOrEqualTo(8);
    assertThat(summary(DEFAULTS, labels(this::amount), other()).epochs()).isGreaterThan(12);
  }

  @Tag("long")
  @Test
  void withTheirNumberGivenTheTrafficTellsNothingOfTheTrees() {
    TrainingOptions options = DEFAULTS.withEpochs(5).withTask(TaskKind.REGRESSION);
    Summary signal = summary(options, labels(this::amount), other());
    Summary noise = summary(options, labels(row -> "" + row % 7), other());

    assertThat(List.of(signal.rounds(), signal.bytes(), signal.dealerBytes()))
        .isEqualTo(List.of(noise.rounds(), noise.bytes(), noise.dealerBytes()));
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"TREES", "LINEAR"})
  void anInterruptedRunGoesOnAndPredicts(LearnerKind learner) {
    Table[] tables = {labels(this::amount), other()};
    TrainingOptions options =
        DEFAULTS.withLearner(learner).withEpochs(7).withFolder(folder.resolve("model"));
    TrainingListener failing =
        new TrainingListener() {
          @Override
          public void epochsDone(int done, int total) {
            if (done == 5) {
              throw new IllegalStateException("power cut");
            }
          }
        };
    assertThatThrownBy(
            () ->
                Session.local(
                    List.of("a", "b"),
                    mpc ->
                        JointTraining.trainRevealingScore(
                            mpc, me -> tables[me.rank()], options.withListener(failing))))
        .hasMessageContaining("power cut");

    double resumed = summary(options.withResume(true), tables).score().value();

    assertThat(trainings.notes).contains("resuming from the checkpoint after epoch 4 of 7");
    assertThat(resumed)
        .isCloseTo(
            summary(DEFAULTS.withLearner(learner).withEpochs(7), tables).score().value(),
            within(0.3));
    List<String> values = trainings.predict(folder.resolve("model"), "a", tables).values();
    double squares =
        IntStream.range(0, ROWS)
            .mapToDouble(
                row ->
                    Math.pow(
                        Double.parseDouble(values.get(row)) - Double.parseDouble(amount(row)), 2))
            .sum();
    assertThat(Math.sqrt(squares / ROWS)).isCloseTo(resumed, withinPercentage(25));
    assertThatThrownBy(() -> summary(options.withResume(true).withLearner(LearnerKind.MLP), tables))
        .hasMessageContaining("learner is 'mlp', but was '" + learner + "'");
  }

  @Tag("long")
  @Test
  void aRunThatStoppedEarlyStaysStopped() {
    Table[] tables = {labels(row -> "" + new Random(row * 7919L).doubles(3).sum()), other()};
    TrainingOptions options = DEFAULTS.withFolder(folder.resolve("model"));
    Summary first = summary(options, tables);

    Summary again = summary(options.withResume(true), tables);

    assertThat(again.epochs()).isEqualTo(first.epochs());
    assertThat(again.rounds()).isLessThan(first.rounds() / 2);
    assertThatThrownBy(() -> summary(options.withResume(true).withIgnored(List.of("v")), tables))
        .hasMessageContaining("--ignore");
  }

  @Test
  void contradictionsAreRefused() {
    assertThatThrownBy(() -> DEFAULTS.withHidden(List.of(8)).withLearner(LearnerKind.TREES))
        .hasMessageContaining("hidden layers belong to the learner mlp");
    assertThatThrownBy(() -> DEFAULTS.withLearner(LearnerKind.LINEAR).withDepth(2))
        .hasMessageContaining("a depth belongs to the learner trees");
    assertThatThrownBy(() -> DEFAULTS.withDepth(9)).hasMessageContaining("expected 1 to 8");
    assertThatThrownBy(() -> DEFAULTS.withJoin(true).withRevealMatches(true))
        .hasMessageContaining("give one of the two");
  }

  private String amount(int row) {
    return String.valueOf(((u[row] > 3) == (v[row] > 1) ? 100 : 0) + 2 * u[row] + v[row] + 0.5);
  }

  private Table labels(IntFunction<String> label) {
    return Tables.of(folder, "y,u", ROWS, row -> label.apply(row) + "," + u[row]);
  }

  private Table other() {
    return Tables.of(folder, "v", ROWS, row -> "" + v[row]);
  }

  private Summary summary(TrainingOptions options, Table... tables) {
    return trainings.train(options, tables).get("a").summary();
  }
}
