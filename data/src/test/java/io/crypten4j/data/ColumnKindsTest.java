package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What one owner makes of its columns and its label. */
class ColumnKindsTest {
  private static final int ROWS = 400;

  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();
  private final double[] normal =
      DoubleStream.generate(new Random(1)::nextGaussian).limit(ROWS).toArray();
  private TrainingOptions options = TrainingOptions.of("id", "y");

  @Test
  void aMissingCellIsMarkedEvenBesideAConstant() {
    Table table = Tables.of(folder, "x,ticked", "10,1", "30,1", ",1", "20,");
    Tensor x = inputs(fit(table), table);
    assertThat(x.size(1)).isEqualTo(3);
    assertThat(column(x, 1)).containsExactly(-0.5, -0.5, 1.5, -0.5);
    assertThat(column(x, 2)).containsExactly(-0.5, -0.5, -0.5, 1.5);
  }

  @ParameterizedTest
  @CsvSource({
    "999999, 50, 1",
    "999, 100, 1",
    "-999, 100000, 1",
    "9999.99, 50, 1",
    "99, 20, 40",
    "-1, 300, 200",
    "123456, 50, 3",
    "999999, 5000000, 3"
  })
  void aPlaceholderIsAMissingCell(String placeholder, int largest, int count) {
    IntFunction<String> ordinary = row -> "" + row * 7919L * 13 % (largest + 1);
    Table table =
        Tables.of(folder, "x", ROWS, row -> row < count ? placeholder : ordinary.apply(row));
    Table blanks = Tables.of(folder, "x", ROWS, row -> row < count ? "" : ordinary.apply(row));
    TablePreprocessing fitted = fit(table);
    assertThat(notes.get(0).replaceAll(".*csv", ""))
        .contains("placeholder")
        .doesNotContain(placeholder);
    assertThat(inputs(fitted, table).plain().toDoubles())
        .containsExactly(inputs(fit(blanks), blanks).plain().toDoubles());
  }

  @Test
  void aPlaceholderMayFirstComeInNewRowsButAnOrdinary99Stays() {
    TablePreprocessing fitted = fit(Tables.of(folder, "x", ROWS, row -> "" + row % 101));
    assertThat(column(inputs(fitted, Tables.of(folder, "x", "999999", "-999", "99")), 0))
        .containsExactly(new double[] {0, 0, 1.7}, within(0.05));
  }

  @ParameterizedTest
  @CsvSource({"1", "-1", "1e-6"})
  void aLongTailGivesItsLogarithmToo(double unit) {
    Table table = Tables.of(folder, "x", ROWS, row -> "" + unit * Math.exp(8 + 2.5 * normal[row]));
    Tensor x = inputs(fit(table), table);
    assertThat(x.size(1)).isEqualTo(2);
    assertThat(Math.signum(unit) * correlation(x.select(1, 1), normal)).isGreaterThan(0.99);
  }

  @Test
  void wildValuesLeaveALinearInputForTheRest() {
    Table table =
        Tables.of(
            folder,
            "x,tame",
            ROWS,
            row -> (row == 0 ? 4.7e6 : 50 + 10 * normal[row]) + "," + normal[row]);
    Tensor x = inputs(fit(table), table);
    assertThat(x.size(1)).isEqualTo(3);
    assertThat(
            correlation(x.select(1, 1).narrow(0, 1, ROWS - 1), Arrays.copyOfRange(normal, 1, ROWS)))
        .isGreaterThan(0.999);
    assertThat(x.select(1, 1).max().item()).isLessThan(10);
  }

  @Test
  void datesAreDaysInTheTrainingsOrder() {
    Table table =
        Tables.of(folder, "born", 28, row -> row == 0 ? "31/12/9999" : (row + 1) + "/03/2001");
    Tensor x =
        inputs(fit(table), Tables.of(folder, "born", "02/03/2001", "03/03/2001", "03/04/2001"));
    double[] days = column(x, 0);
    assertThat((days[2] - days[1]) / (days[1] - days[0])).isCloseTo(31, within(1e-6));
    assertThat(column(inputs(fit(table), table), 0)).startsWith(0);
  }

  @ParameterizedTest
  @CsvSource({
    "homeZip, 10 11 12 13, 4",
    "branch, 1 2 3 4, 5",
    "x, 011 012 013 014, 5",
    "x, 27786 73533 37861 6682, 5",
    "x, 1990 2003 2011 2024, 1",
    "x, 199 250 499 900, 1",
    "x, 1 2 3 4, 1",
    "zip_population, 10 11 12 13, 1"
  })
  void codesAreCategoriesAndDoubtfulOnesNumbersToo(String name, String values, int width) {
    assertThat(fit(Tables.of(folder, name, 80, row -> values.split(" ", -1)[row % 4])).width())
        .isEqualTo(width);
  }

  @Test
  void aCodeMatchesInAnySpelling() {
    TablePreprocessing fitted =
        fit(Tables.of(folder, "zip", 80, row -> List.of("01234", "K1A 0B1", "99999").get(row % 3)));
    Tensor x =
        inputs(fitted, Tables.of(folder, "zip", "01234", "1234", "1234.0", "\"1,234\"", "12340"));
    assertThat(x.select(1, 0).gt(0).plain().toBooleans())
        .containsExactly(true, true, true, true, false);
  }

  @Test
  void theUserMayIgnoreAColumnOrMakeItCategories() {
    Table table = Tables.of(folder, "bad,x", 30, row -> (row == 3 ? "oops" : row) + "," + row % 3);
    assertThatThrownBy(() -> fit(table)).hasMessageContaining("not a number");
    options = options.withIgnored(List.of("Bad")).withCategorical(List.of("X"));
    assertThat(inputs(fit(table), Tables.of(folder, "x", "1.0")).size(1)).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "y, 300 80 15 4 1, 0",
    "y, 20 80 200 80 20, 0",
    "y, 250 20 50 60 15 4 1, 0",
    "y, 390 10, 2",
    "y, 59 71 48, 3",
    "y, 5 16 9 11 10 8 12 9 10 10, 10",
    "y, 150 20 120 15 90, 5",
    "rating, 80 80 80 80, 0",
    "species, 300 80 15, 3"
  })
  void countsAndGradesAreRegressionAndCodesAreClasses(String name, String histogram, int classes) {
    options = TrainingOptions.of("id", name);
    assertThat(fit(Tables.withHistogram(folder, name, histogram)).classes()).hasSize(classes);
    assertThat(notes.get(0).contains("--task")).isEqualTo(classes != 2);
  }

  @Test
  void theTaskOverridesTheGuess() {
    options = options.withTask(TaskKind.CLASSIFICATION);
    assertThat(fit(Tables.withHistogram(folder, "y", "300 80 15")).classes()).hasSize(3);
    options = options.withTask(TaskKind.REGRESSION);
    assertThat(fit(Tables.withHistogram(folder, "y", "30 30")).classes()).isEmpty();
    assertThatThrownBy(() -> fit(Tables.of(folder, "y", "low", "high")))
        .hasMessageContaining("regression needs a label of numbers");
  }

  /** By way of its file. */
  private TablePreprocessing fit(Table table) {
    TrainingListener listener =
        new TrainingListener() {
          @Override
          public void note(String note) {
            notes.add(note);
          }
        };
    Path file = folder.resolve("preprocessing.json");
    TablePreprocessing.fit(
            table.csv(),
            Trainings.dataOf(options.withListener(listener)).withDamping(false),
            PreprocessingRules.CURRENT,
            IntStream.range(0, table.rows()).toArray())
        .write(file);
    return TablePreprocessing.read(file);
  }

  private static Tensor inputs(TablePreprocessing fitted, Table table) {
    return Tensor.of(fitted.features(table.csv()));
  }

  private static double[] column(Tensor x, int input) {
    return x.select(1, input).plain().toDoubles();
  }

  private static double correlation(Tensor input, double[] values) {
    Tensor a = input.sub(input.mean());
    Tensor b = Tensor.of(values).sub(Tensor.of(values).mean());
    return a.matmul(b).div(a.norm().mul(b.norm())).item();
  }
}
