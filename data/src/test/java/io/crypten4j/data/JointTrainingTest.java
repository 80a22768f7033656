package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
@Tag("long")
class JointTrainingTest {
  private static final List<String> NAMES = List.of("a", "b", "c");
  private static final TrainingOptions OPTIONS =
      TrainingOptions.of("id", "y").withLearner(LearnerKind.MLP);

  @TempDir Path folder;
  private final double[] u = new Random(1).doubles(400, -1, 1).toArray();
  private final double[] v = new Random(2).doubles(400, -1, 1).toArray();

  @Test
  void learnsWhatNoOwnerCanAlone() throws IOException {
    Table a = table("u,y", row -> u[row] + "," + (u[row] * v[row] > 0 ? "alike" : "unlike"));
    Path out = folder.resolve("out");
    Map<String, TrainingResult> results =
        train(
            Settings.defaults(),
            OPTIONS.withEpochs(20).withFolder(out),
            a,
            table("v", row -> "" + v[row]));

    Summary summary = results.get("b").summary();
    assertThat(summary.score().value()).isGreaterThan(0.85);
    assertThat(summary.score()).isEqualTo(results.get("a").summary().score());
    assertThat(summary.rows()).isEqualTo(400);
    assertThat(JointTraining.scoreAlone(a, OPTIONS).value()).isLessThan(0.7);

    assertThat(results.get("a").preprocessing().get("a").classes())
        .containsExactly("alike", "unlike");
    assertThat(results.get("b").preprocessing()).containsOnlyKeys("b");
    assertThat(Summary.read(out.resolve("summary.json"))).isIn(summary, results.get("a").summary());
    assertThat(Files.readString(out.resolve("b/preprocessing.json"))).doesNotContain("alike");
  }

  @Test
  void threeOwnersGetTheErrorInTheLabelsUnits() {
    Random noise = new Random(3);
    Table prices =
        table(
            "y",
            row ->
                "" + (400_000 + 90_000 * u[row] - 60_000 * v[row] + 5000 * noise.nextGaussian()));
    Map<String, TrainingResult> results =
        train(
            Settings.defaults(),
            OPTIONS.withEpochs(15),
            table("u", row -> "" + u[row]),
            prices,
            table("v", row -> "" + 1e-6 * v[row]));
    Score score = results.get("c").summary().score();
    assertThat(score.metric()).isEqualTo(Score.Metric.RMSE);
    assertThat(score.value()).isBetween(4000.0, 8000.0);
  }

  @Test
  void simulatesTenClassesFromText() {
    Table kinds = table("kind", row -> "k" + row % 5);
    Table labels = table("u,y", row -> u[row] + "," + (row % 5 + (u[row] > 0 ? 5 : 0)));
    TrainingResult result =
        train(
                Settings.defaults().withProtocol(Protocol.SIMULATE),
                OPTIONS.withEpochs(20),
                kinds,
                labels)
            .get("a");
    assertThat(result.summary().score().value()).isGreaterThan(0.85);
    assertThat(result.preprocessing()).containsOnlyKeys("a", "b");
  }

  @Test
  void allRefuseIdsThatDoNotLineUp() {
    Table labels = table("u,y", row -> u[row] + "," + row % 2);
    Table same = table("v", row -> "" + v[row]);
    List<Table> others =
        List.of(
            Tables.of(folder, "v", 399, row -> "" + row),
            withIds(row -> "r" + (row == 7 ? 8 : row == 8 ? 7 : row)),
            withIds(row -> row == 399 ? "stranger" : "r" + row));
    for (Table other : others) {
      assertThat(failures(List.of(OPTIONS, OPTIONS, OPTIONS), labels, same, other).values())
          .hasSize(3)
          .allSatisfy(
              e ->
                  assertThat(e)
                      .isInstanceOf(DataException.class)
                      .hasMessageContaining("do not line up")
                      .message()
                      .doesNotContainPattern("\\d|stranger"));
    }
  }

  @Test
  void allRefuseOptionsThatDiffer() {
    Table table = table("u", row -> "" + u[row]);
    assertThat(failures(List.of(OPTIONS, OPTIONS.withEpochs(3)), table, table).values())
        .hasSize(2)
        .allSatisfy(
            e -> assertThat(e).hasMessageContaining("epochs is 'default' at a but '3' at b"));
  }

  @Test
  void needsTheLabelAtOneOwnerOrAtAll() {
    Table with = table("u,y", row -> u[row] + "," + row % 2);
    Table without = table("u", row -> "" + u[row]);
    assertThat(failures(List.of(OPTIONS, OPTIONS, OPTIONS), with, with, without).get("b"))
        .hasMessageContaining("at a and b");
    assertThat(failures(List.of(OPTIONS, OPTIONS), without, without).get("a"))
        .hasMessageContaining("at no party");
  }

  @Test
  void onlyItsOwnerHearsWhatIsWrongWithATable() {
    Map<String, RuntimeException> failures =
        failures(
            List.of(OPTIONS, OPTIONS),
            table("u,y", row -> u[row] + "," + row % 2),
            table("salary", row -> row == 5 ? "lots" : "" + row));
    assertThat(failures.get("b"))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("line 7, column 'salary'");
    assertThat(failures.get("a"))
        .isInstanceOf(PeerException.class)
        .message()
        .doesNotContain("salary", "lots", "line 7", ".csv");
  }

  @Test
  void refusesOptionsOutOfRange() {
    assertThatThrownBy(() -> OPTIONS.withHoldout(Double.NaN))
        .hasMessageContaining("holdout is NaN");
    assertThatThrownBy(() -> OPTIONS.withEpochs(0)).hasMessageContaining("epochs is 0");
    assertThatThrownBy(() -> OPTIONS.withHidden(List.of(16, 0)))
        .hasMessageContaining("hidden is [16, 0]");
    assertThatThrownBy(() -> TrainingOptions.of("id", "ID"))
        .hasMessageContaining("different column names");
  }

  private Table table(String columns, IntFunction<String> cells) {
    return Tables.of(folder, columns, u.length, cells);
  }

  private Table withIds(IntFunction<String> ids) {
    return Tables.parse(
        folder,
        "id,w\n"
            + String.join(
                "\n",
                IntStream.range(0, u.length).mapToObj(row -> ids.apply(row) + "," + row).toList()));
  }

  private static Map<String, TrainingResult> train(
      Settings settings, TrainingOptions options, Table... tables) {
    return Session.localResults(
        NAMES.subList(0, tables.length),
        settings,
        mpc -> JointTraining.trainRevealingScore(mpc, party -> tables[party.rank()], options));
  }

  @Test
  void resumingNeedsAFolder() {
    Table table = Tables.of(folder, "u,y", "1,1");
    assertThatThrownBy(
            () ->
                Session.local(
                    List.of("a", "b"),
                    mpc ->
                        JointTraining.trainRevealingScore(
                            mpc, party -> table, OPTIONS.withResume(true))))
        .hasMessageContaining("no folder to resume from");
  }

  /** What each party's call threw. */
  private static Map<String, RuntimeException> failures(
      List<TrainingOptions> options, Table... tables) {
    Map<String, RuntimeException> failures = new ConcurrentHashMap<>();
    assertThatThrownBy(
            () ->
                Session.local(
                    NAMES.subList(0, tables.length),
                    mpc -> {
                      try (mpc) {
                        JointTraining.trainRevealingScore(
                            mpc, party -> tables[party.rank()], options.get(mpc.self().rank()));
                      } catch (RuntimeException e) {
                        failures.put(mpc.self().name(), e);
                        throw e;
                      }
                    }))
        .isInstanceOfAny(DataException.class, PeerException.class);
    return failures;
  }
}
