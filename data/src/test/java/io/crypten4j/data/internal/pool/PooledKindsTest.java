package io.crypten4j.data.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.data.Table;
import io.crypten4j.data.Tables;
import io.crypten4j.data.TaskKind;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.data.Trainings;
import io.crypten4j.data.internal.dataset.FittedDataset;
import io.crypten4j.data.internal.dataset.JointPreprocessing;
import io.crypten4j.data.internal.export.ModelColumns;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Missing cells, placeholders, long tails, dates, codes and counts among pooled rows. */
@Tag("long")
class PooledKindsTest {
  @TempDir Path folder;
  private TrainingOptions options = TrainingOptions.of("id", "y");
  private Settings settings = Settings.defaults();

  @ParameterizedTest
  @EnumSource(names = {"DEALER", "THREE_PARTY", "SIMULATE"})
  void eachNumberGivesItselfAnIndicatorAndItsLogarithm(Protocol protocol) {
    settings = settings.withProtocol(protocol);
    IntFunction<String> amount = row -> row % 10 == 0 ? "-999" : "" + Math.exp(3 + row % 10);
    Table a =
        Tables.of(
            folder,
            "x,day,y",
            60,
            row -> amount.apply(row) + ",2020-01-" + (10 + row % 20) + "," + row % 2);
    Table b =
        Tables.of(
            folder,
            "x,day,y",
            40,
            row -> amount.apply(row) + "," + (10 + row % 20) + ".01.2020," + row % 2);
    Table c = Tables.of(folder, "x,day,y", ",,1");
    Tensor x = inputs(a, b, c);
    assertThat(x.size(1)).isEqualTo(6);
    assertThat(x.narrow(0, 60, 40).plain().toDoubles())
        .containsExactly(x.narrow(0, 0, 40).plain().toDoubles(), within(1e-4));
    assertThat(x.select(1, 1).gt(0).to(DType.INT).sum().item()).isEqualTo(11);
    assertThat(x.select(1, 1).mean().item()).isCloseTo(0, within(0.1));
    // The logarithms 4.7 to 12.7 have mean 8.7 and deviation 2.6, which round to 8.5 or 9, and 2.
    double[] logs = x.select(1, 2).plain().toDoubles();
    assertThat(logs[0]).isZero();
    assertThat(logs[9] - logs[1]).isCloseTo(4, within(1e-3));
    assertThat(logs[5]).isCloseTo(0, within(0.2));
    // One missing date is too few to mark.
    assertThat(x.select(1, 4).plain().toDoubles()).containsOnly(0);
  }

  @Test
  void aSmallOwnersCellDoesNotShowInTheWidth() {
    Table large = Tables.of(folder, "x,y", 60, row -> row + "," + row % 2);
    for (String cell : List.of("5", "", "999999", "00123")) {
      assertThat(inputs(large, Tables.of(folder, "x,y", cell + ",1")).size(1)).isEqualTo(3);
    }
  }

  @Test
  void codesAreCategoriesInEveryOwnersSpelling() {
    Table a =
        Tables.of(
            folder,
            "zip,kind,branch,y",
            60,
            row -> "0123%d,%d,%d,%d".formatted(row % 2, row % 2, row % 3, row % 2));
    Table b =
        Tables.of(
            folder,
            "zip,kind,branch,y",
            12,
            row -> "123%d.0,%d.0,%d,%d".formatted(row % 2, row % 2, row % 3, row % 2));
    options = options.withCategorical(List.of("kind"));
    Tensor x = inputs(a, b);
    assertThat(x.size(1)).isEqualTo(2 + 2 + 3 + 3);
    assertThat(x.narrow(0, 60, 12).plain().toDoubles())
        .containsExactly(x.narrow(0, 0, 12).plain().toDoubles(), within(1e-4));
  }

  @Test
  void datesAtOneOwnerAloneAreRefusedUnlessIgnored() {
    Table a =
        Tables.of(folder, "d,x,y", 20, row -> "2020-01-" + (10 + row) + "," + row + "," + row % 2);
    Table b = Tables.of(folder, "d,x,y", 20, row -> (43840 + row) + "," + row + "," + row % 2);
    assertThatThrownBy(() -> inputs(a, b))
        .hasMessageContaining("'d' is numbers at one owner and dates at another");
    options = options.withIgnored(List.of("d"));
    assertThat(inputs(a, b).size(1)).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "300 80 15 4 1, 0",
    "20 80 200 80 20, 0",
    "59 71 48, 3",
    "150 20 0 120 15 90, 5",
    "90 10, 2"
  })
  void theLabelsShapeDecidesAsInOneTable(String histogram, int classes) {
    assertThat(classes(Tables.withHistogram(folder, "y", histogram))).hasSize(classes);
  }

  @Test
  void theTaskOverridesItButDisclosesNoAmounts() {
    options = options.withTask(TaskKind.CLASSIFICATION);
    assertThat(classes(Tables.withHistogram(folder, "y", "300 80 15"))).hasSize(3);
    assertThatThrownBy(() -> classes(Tables.of(folder, "y", 100, row -> row + ".5")))
        .hasMessageContaining("50 different values");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void revealedTreesShowNeitherFrequenciesNorGains(boolean damped) {
    Table table =
        Tables.of(
            folder,
            "k," + "a,b,c,d,e,f,y",
            60,
            row -> "k" + Math.min(2, row % 5) + ("," + row).repeat(6) + "," + row % 2);
    Trees plain =
        new Trees(
            Tensor.of(new double[][] {{0, 3, 0}}),
            Tensor.of(new double[][] {{0, 0.3, Trees.NEVER}}),
            Tensor.of(new double[] {1, 0, 2, 0, 3, 0, 4, 0}, Shape.of(1, 4, 2)));
    Session.local(
        List.of("a", "b"),
        mpc -> {
          FittedDataset fitted = stack(mpc, List.of(table, table), damped);
          Party a = mpc.party(0);
          Trees secret =
              new Trees(
                  Tensor.secret(a, plain.inputs()::plain),
                  Tensor.secret(a, plain.thresholds()::plain),
                  Tensor.secret(a, plain.leaves()::plain));
          Linear zero = new Linear(21, 2);
          zero.parameters().forEach(p -> p.set(p.get().detach().mul(0)));
          JointPreprocessing.Revealed revealed =
              fitted.preprocessing().reveal(a, zero.secret(a), Optional.of(secret));
          Tensor expected = plain.forward(Tensor.of(fitted.rows().x().reveal())).narrow(0, 0, 60);
          revealed
              .model()
              .ifPresent(
                  model -> {
                    List<ModelColumns.Input> names =
                        Objects.requireNonNull(revealed.columns().get("a")).inputs();
                    double[][] raw = new double[60][9];
                    for (int row = 0; row < 60; row++) {
                      Arrays.fill(raw[row], 3, 9, row);
                      raw[row][
                              names.indexOf(
                                  new ModelColumns.Input("k", "k" + Math.min(2, row % 5)))] =
                          1;
                    }
                    assertThat(model.layer().forward(Tensor.of(raw)).plain().toDoubles())
                        .containsExactly(expected.plain().toDoubles(), within(1e-3));
                    Map<String, Tensor> file = OnnxModel.read(exported(model.layer())).state();
                    assertThat(
                            Objects.requireNonNull(file.get("trees.thresholds"))
                                .plain()
                                .toDoubles())
                        .startsWith(0.5)
                        .endsWith(Trees.NEVER);
                  });
        });
  }

  private Path exported(Layer model) {
    Path file = folder.resolve("model.onnx");
    OnnxExport.write(model, Shape.of(1, 9), file);
    return file;
  }

  private Tensor inputs(Table... tables) {
    return Session.localResults(
            List.of("a", "b", "c").subList(0, tables.length),
            settings,
            mpc -> Tensor.of(stack(mpc, List.of(tables), false).rows().x().reveal()))
        .get("a");
  }

  private FittedDataset stack(Session mpc, List<Table> tables, boolean damped) {
    DatasetOptions data = Trainings.dataOf(options).withDamping(damped);
    PartyLocal<CsvTable> own = PartyLocal.make(mpc, party -> Tables.csv(tables.get(party.rank())));
    return PooledRows.stack(PooledTables.agree(mpc, own, data, PreprocessingRules.CURRENT), data);
  }

  /** Of a pool in which the owners have every other row. */
  private List<String> classes(Table whole) {
    Function<Party, CsvTable> half =
        party ->
            Tables.csv(
                whole.select(
                    IntStream.range(0, whole.rows())
                        .filter(row -> row % 2 == party.rank())
                        .toArray()));
    return Session.localResults(
            List.of("a", "b"),
            settings,
            mpc ->
                new PooledLabel(mpc, PartyLocal.make(mpc, half), "y", whole.rows())
                    .revealClasses(
                        true,
                        Trainings.dataOf(options.withExactLabels(true)),
                        PreprocessingRules.CURRENT))
        .get("a");
  }
}
