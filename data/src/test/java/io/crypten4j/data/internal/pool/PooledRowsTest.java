package io.crypten4j.data.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.data.DataException;
import io.crypten4j.data.JointPrediction;
import io.crypten4j.data.PredictionOptions;
import io.crypten4j.data.Predictions;
import io.crypten4j.data.Score;
import io.crypten4j.data.Table;
import io.crypten4j.data.Tables;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.data.TrainingResult;
import io.crypten4j.data.Trainings;
import io.crypten4j.data.internal.export.ModelColumns;
import io.crypten4j.data.internal.files.JsonFile;
import io.crypten4j.data.internal.parties.PrivateSetUnion;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.prepare.Scale;
import io.crypten4j.data.internal.prepare.Split;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.spi.ModelFiles;
import io.crypten4j.nn.Layer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Owners with the same columns and different rows. */
@Timeout(600)
@Tag("long")
class PooledRowsTest {
  private static final List<String> NAMES = List.of("a", "b", "c");
  private static final TrainingOptions OPTIONS =
      TrainingOptions.of("id", "y").withHidden(List.of()).withEpochs(1);

  @TempDir Path folder;
  private final double[] u = new Random(1).doubles(300, -1, 1).toArray();
  private final double[] v = new Random(2).doubles(300, -1, 1).toArray();
  private final Trainings run = new Trainings();

  @Test
  void fitsWhatTheConcatenatedTableGives() {
    IntFunction<String> huge = row -> "" + (-1e12 + Math.rint(50 * u[row]));
    IntFunction<String> tiny = row -> "" + 1e-9 * v[row];
    IntFunction<String> site = row -> row < 100 ? "1" : "2";
    IntFunction<String> sparse = row -> row < 100 ? "" : "" + row % 7;
    IntFunction<String> kind = row -> row < 100 ? "Ünï" : row % 3 == 0 ? "" : "k" + row % 2;
    IntFunction<String> y = row -> row < 100 ? "one" : row % 2 == 0 ? "two" : "three";
    List<IntFunction<String>> cells =
        List.of(huge, tiny, site, sparse, kind, row -> "0.1", row -> "person" + row, y);
    IntFunction<String> forwards =
        row -> String.join(",", cells.stream().map(cell -> cell.apply(row)).toList());
    IntFunction<String> backwards =
        row ->
            String.join(
                ",", IntStream.range(0, 8).mapToObj(i -> cells.get(7 - i).apply(row)).toList());
    String header = "huge,tiny,the_site,sparse,kind,flat,name,y";
    Table whole = rows(header, 0, 300, forwards);
    DatasetOptions data = Trainings.dataOf(OPTIONS);
    CsvTable csv = Tables.csv(whole);
    TablePreprocessing expected =
        TablePreprocessing.fit(
            csv, data.withDamping(false), PreprocessingRules.FIRST, Split.of(csv, data).training());
    List<Table> tables =
        List.of(
            rows(header, 0, 100, forwards),
            rows("Y,Name,Flat,KIND,Sparse,The Site,Tiny,Huge", 100, 297, backwards),
            rows(header, 297, 300, forwards));

    for (Protocol protocol : List.of(Protocol.DEALER, Protocol.THREE_PARTY, Protocol.SIMULATE)) {
      run.settings = Settings.defaults().withProtocol(protocol);
      Tensor got =
          run.train(
                  OPTIONS,
                  tables,
                  (mpc, result) -> {
                    assertThat(result.summary().rows()).isEqualTo(300);
                    assertThat(result.preprocessing()).isEmpty();
                    assertThat(result.classes()).containsExactly("one", "three", "two");
                    return Tensor.of(result.pooledFeatures(mpc.party("c"), () -> whole).reveal());
                  })
              .get("a");
      // Without the further forms of the numbers, and the damping that they bring.
      Tensor damping = got.select(1, 12).max().sub(got.select(1, 12).min()).div(2);
      Tensor numbers = got.indexSelect(1, Tensor.ofLongs(0, 3, 6, 9)).div(damping);
      Tensor wanted = Tensor.of(expected.features(csv));
      assertThat(got.size(1)).isEqualTo(5 * 3 + 4);
      for (int column = 0; column < 4; column++) {
        // The same line, but for the rounding of its mean and deviation.
        Scale exact = expected.fittedColumns().get(column).scale();
        double deviation = Math.pow(2, Math.rint(Math.log(exact.deviation()) / Math.log(2)));
        double mean = Math.rint(4 * exact.mean() / deviation) * deviation / 4;
        double[] line =
            Arrays.stream(whole.numbers(whole.columns().get(column + 1)))
                .map(value -> Double.isNaN(value) ? 0 : (value - mean) / deviation)
                .toArray();
        assertThat(numbers.select(1, column).plain().toDoubles())
            .containsExactly(line, within(1e-4));
      }
      assertThat(got.narrow(1, 12, 4).div(damping).plain().toDoubles())
          .containsExactly(wanted.narrow(1, 4, 4).plain().toDoubles(), within(1e-4));
      assertThat(got.narrow(1, 16, 3).plain().toDoubles()).containsOnly(0);
    }
  }

  @ParameterizedTest
  @CsvSource({"4, 4", "8, 0", "31, 2", "40, 40", "120, 120"})
  void keepsTheHundredCommonestCategories(int atA, int onlyAtB) {
    // The higher its number, the commoner a category is in the pool.
    IntFunction<String> a = row -> "k" + row % atA + "," + row % 2;
    IntFunction<String> b = row -> "k" + (atA - 1 + row % (onlyAtB + 1)) + "," + row % 2;
    int all = atA + onlyAtB;
    Table each = Tables.of(folder, "k", all, row -> "k" + row);
    Tensor got =
        run.train(
                OPTIONS.withHoldout(0.001),
                List.of(rows("k,y", 0, 7 * atA, a), rows("k,y", 0, 11 * (onlyAtB + 1), b)),
                (mpc, result) ->
                    Tensor.of(result.pooledFeatures(mpc.party(0), () -> each).reveal()))
            .get("b");
    Tensor hot = got.gt(0).to(DType.INT);
    assertThat(hot.sum(0).plain().toLongs()).hasSize(Math.min(all, 100)).containsOnly(1);
    assertThat(hot.select(0, atA - 1).plain().toLongs()).startsWith(1);
    int rarer = Math.min(onlyAtB + 1, 100);
    assertThat(hot.narrow(0, 0, atA - 1).narrow(1, 0, rarer).sum().item()).isZero();
  }

  @Test
  void learnsAClassThatAnOwnerLacksThenResumesRevealsAndPredicts() {
    IntFunction<String> low = row -> u[row] + "," + (v[row] - 2) + "," + (u[row] > 0 ? 1 : 2);
    IntFunction<String> high = row -> "10," + (v[row] + 2) + "," + u[row];
    Table a = rows("u,v,y", 0, 200, low);
    Table b = rows("y,v,u", 200, 300, high);
    Path out = folder.resolve("out");
    TrainingOptions options = OPTIONS.withEpochs(15).withFolder(out).withResume(true);
    Score score = train(options, a, b).get("b").summary().score();
    assertThat(score.heldOutRows()).isEqualTo(60);
    assertThat(score.value()).isGreaterThan(0.9);

    Map<String, TrainingResult> resumed = train(options.withRevealModelTo("b"), a, b);
    assertThat(run.notes).contains("resuming from the checkpoint after epoch 15 of 15");
    assertThat(resumed.get("a").revealedModel()).isEmpty();
    // The inputs are in the first owner's order, and the classes are 1, 10 and 2.
    Tensor raw = Tensor.of(new double[][] {{0.8, -2}, {0, 2}, {-0.8, -2}});
    assertThat(
            resumed.get("b").revealedModel().orElseThrow().forward(raw).argmax(1).plain().toLongs())
        .containsExactly(0, 1, 2);

    Table fresh = Tables.of(folder, "V,U", "-2,-0.8", "-2,0.8", "2,0");
    Map<String, Optional<Predictions>> predictions =
        Session.localResults(
            List.of("a", "b"),
            run.settings,
            mpc ->
                JointPrediction.revealTo(
                    mpc,
                    "b",
                    party -> {
                      assertThat(party.name()).isEqualTo("b");
                      return fresh;
                    },
                    PredictionOptions.of(out, "id").withNotes(run.notes::add)));
    assertThat(predictions.get("a")).isEmpty();
    assertThat(predictions.get("b").orElseThrow().values()).containsExactly("2", "1", "10");
  }

  @Test
  void regressesInTheLabelsUnits() {
    IntFunction<String> cells = row -> u[row] + "," + (3e12 + 1e11 * u[row] + 1e9 * v[row]);
    Score score =
        train(OPTIONS.withEpochs(15), rows("u,y", 0, 120, cells), rows("u,y", 120, 300, cells))
            .get("b")
            .summary()
            .score();
    assertThat(score.metric()).isEqualTo(Score.Metric.RMSE);
    assertThat(score.value()).isBetween(4e8, 2e9);
  }

  @ParameterizedTest
  @CsvSource({"DEALER, 16", "SIMULATE, 16", "DEALER, 24"})
  void dampsColumnsThatMoveTogether(Protocol protocol, int bits) {
    run.settings = run.settings.withProtocol(protocol).withFractionalBits(bits);
    String header = String.join(",", IntStream.range(0, 32).mapToObj(i -> "x" + i).toList()) + ",y";
    IntFunction<String> cells = row -> (u[row] + ",").repeat(32) + row % 2;
    Table b = rows(header, 50, 300, cells);
    Tensor x =
        run.train(
                OPTIONS,
                List.of(rows(header, 0, 50, cells), b),
                (mpc, result) -> Tensor.of(result.pooledFeatures(mpc.party(1), () -> b).reveal()))
            .get("a");
    assertThat(x.square().sum(1).mean().item()).isCloseTo(8, within(0.5));
  }

  @Test
  void twoPartiesNeedNoDealer() {
    run.settings = run.settings.withProtocol(Protocol.TWO_PARTY);
    IntFunction<String> cells = row -> u[row] + ",k" + row % 2 + "," + (row % 2 == 0);
    TrainingResult result =
        train(OPTIONS.withEpochs(4), rows("u,k,y", 0, 20, cells), rows("u,k,y", 20, 50, cells))
            .get("a");
    assertThat(result.summary().score().value()).isEqualTo(1);
  }

  @Test
  void refusesColumnsThatDifferByName() {
    Table a = rows("u,v,y", 0, 20, row -> u[row] + "," + v[row] + "," + row % 2);
    Table fewer = rows("u,y", 20, 40, row -> u[row] + "," + row % 2);
    Table text = rows("u,v,y", 20, 40, row -> u[row] + ",k" + row % 2 + "," + row % 2);
    assertThatThrownBy(() -> train(OPTIONS, a, fewer))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("b lacks the column 'v' that a has");
    assertThatThrownBy(() -> train(OPTIONS, fewer, a))
        .hasMessageContaining("a lacks the column 'v' that b has");
    assertThatThrownBy(() -> train(OPTIONS, a, text))
        .hasMessageContaining("'v' is numbers at one owner and text at another");
    assertThatThrownBy(() -> train(OPTIONS.withRevealMatches(true), a, a))
        .hasMessageContaining("without --reveal-matches");
  }

  @Test
  void anOwnerCanNameOnlyTheCategoriesThatItProposed() throws IOException {
    IntFunction<String> own = row -> row < 10 ? "rare" + row : row % 3 == 0 ? "Yes" : "k1";
    Table a =
        rows(
            "flat,k,u,y",
            0,
            100,
            row -> "5," + own.apply(row) + "," + u[row] + "," + (100 + 9 * u[row]));
    Table b =
        rows(
            "flat,k,u,y",
            100,
            300,
            row ->
                "5,"
                    + (row % 4 == 0 ? "True," : "k2,")
                    + u[row]
                    + ","
                    + (row % 4 == 0 ? 100 + 9 * u[row] : 140 + 9 * u[row]));
    Path out = folder.resolve("out");
    TrainingOptions options =
        OPTIONS.withEpochs(30).withFolder(out).withResume(true).withRevealModelTo("a");
    Table fresh = Tables.of(folder, "flat,k,u", "5,k2,0.5", "5,yes,-1", "5,unseen,0");
    Set<List<String>> orders = new HashSet<>();
    // Of six orders, one comes 14 times running less than once in 10^10.
    for (int reveal = 0; reveal < 14 && orders.size() < 2; reveal++) {
      Layer model = train(options, a, b).get("a").revealedModel().orElseThrow();
      List<String> atA = inputs(out, "a");
      orders.add(atA);
      assertThat(atA).containsExactlyInAnyOrder("flat", "k=yes", "k=k1", "k=?", "u");
      assertThat(inputs(out, "b"))
          .isEqualTo(
              atA.stream()
                  .map(
                      name ->
                          Map.of("k=?", "k=k2", "k=yes", "k=true", "k=k1", "k=?")
                              .getOrDefault(name, name))
                  .toList());

      double[] fromShares =
          run.predict(out, "a", fresh, fresh).values().stream()
              .mapToDouble(Double::parseDouble)
              .toArray();
      double[][] raw = {{5, 0, 0, 0, 0.5}, {5, 0, 0, 0, -1}, {5, 0, 0, 0, 0}};
      raw[0][atA.indexOf("k=?")] = 1;
      raw[1][atA.indexOf("k=yes")] = 1;
      assertThat(model.forward(Tensor.of(raw)).plain().toDoubles())
          .containsExactly(fromShares, within(0.02));
      assertThat(fromShares).startsWith(new double[] {144.5, 91}, within(1.0));
    }
    assertThat(orders).hasSize(2);
  }

  private static List<String> inputs(Path out, String owner) throws IOException {
    String json = Files.readString(ModelFiles.columns(out, owner));
    return JsonFile.GSON.fromJson(json, ModelColumns.class).inputs().stream()
        .map(
            input ->
                input.column()
                    + (input.heldElsewhere() != null
                        ? "=?"
                        : input.category() != null ? "=" + input.category() : ""))
        .toList();
  }

  @Test
  void namesThatStandAFewTimesAreNoInputs() {
    Table a = rows("name,u,y", 0, 100, row -> "Ann" + row / 4 + "," + u[row] + "," + row % 2);
    Table b = rows("name,u,y", 100, 300, row -> "Bob" + row / 4 + "," + u[row] + "," + row % 2);
    assertThat(train(OPTIONS, a, b).get("a").model().parameters().get(0).get().size(1))
        .isEqualTo(3);
  }

  @Test
  void aLabelFarFromThePoolIsRefusedByLine() {
    int held = Split.of(300, "", Trainings.dataOf(OPTIONS)).heldOut()[0];
    IntFunction<String> cells = row -> u[row] + "," + (row == held ? 1e30 : v[row]);
    assertThatThrownBy(
            () -> train(OPTIONS, rows("u,y", 0, 150, cells), rows("u,y", 150, 300, cells)))
        .hasMessageContainingAll("line " + (held % 150 + 2), "5000 standard deviations");
  }

  @Test
  void unitesManyTextsOfAnyLength() {
    List<Collection<String>> texts =
        List.of(
            IntStream.range(0, 90).mapToObj("é"::repeat).toList(),
            IntStream.range(0, 300)
                .mapToObj(i -> i % 2 == 0 ? "é".repeat(i % 50) : "n" + i)
                .toList(),
            List.of());
    TreeSet<String> all = new TreeSet<>();
    texts.forEach(all::addAll);
    assertThat(
            Session.localResults(
                    NAMES,
                    run.settings,
                    mpc -> PrivateSetUnion.reveal(mpc, p -> texts.get(p.rank())))
                .values())
        .hasSize(3)
        .allSatisfy(union -> assertThat(union).isEqualTo(all));
  }

  private Table rows(String columns, int from, int to, IntFunction<String> cells) {
    return Tables.of(folder, columns, to - from, row -> cells.apply(from + row));
  }

  private Map<String, TrainingResult> train(TrainingOptions options, Table... tables) {
    return run.train(options, tables);
  }
}
