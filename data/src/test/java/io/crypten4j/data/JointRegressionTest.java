package io.crypten4j.data;

import static io.crypten4j.data.Regressions.assertLike;
import static io.crypten4j.data.Regressions.fit;
import static io.crypten4j.data.Regressions.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.crypten4j.core.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The expected values are statsmodels', for the same made-up rows. */
class JointRegressionTest {
  private static final int ROWS = 60;
  private static final Map<Family, String> EXPECTED =
      Map.of(
          Family.LINEAR,
          """
          intercept,695.278858,189.182,0.00054041
          plan=gold,53.121386,112.255,0.63793
          plan=silver,75.4840591,89.2019,0.4011
          age,31.0817922,3.21337,1.8133e-13
          income,0.00369019415,0.00237555,0.12606""",
          Family.LOGISTIC,
          """
          intercept,-2.84827957,1.41561
          plan=gold,0.439683773,0.812375,0.58835
          plan=silver,0.144155569,0.646519,0.82356
          age,0.0672188968,0.0247521
          income,1.90206215e-06,1.73604e-05,0.91276""",
          Family.POISSON,
          """
          intercept,5.46425098,0.0354349
          plan=gold,-0.01572509,0.0209823,0.45359
          plan=silver,0.00132839756,0.016454,0.93565
          age,0.00892209559,0.000597428
          income,-4.18991993e-07,4.41858e-07,0.343""",
          Family.COX,
          """
          plan=gold,0.784778868,0.553166,0.15599
          plan=silver,0.405556866,0.433963,0.35002
          age,0.0288273011,0.0164463
          income,6.47286734e-07,1.12565e-05,0.95414""");

  /** Without every fifth row. */
  private static final String FEWER_ROWS =
      """
      intercept,811.290314,220.871
      plan=gold,89.2653054,132.946,0.50553
      plan=silver,51.2354519,106.558,0.63308
      age,29.3698641,3.81343
      income,0.00294454857,0.0029221,0.31924""";

  @TempDir Path folder;

  private static int age(int row) {
    return 20 + row * 7 % 41;
  }

  private static int income(int row) {
    return 1000 * (30 + row * row % 53);
  }

  private static String plan(int row) {
    return List.of("gold", "basic", "silver").get(row * row % 7 % 3);
  }

  private Table labels(Family family) {
    IntFunction<Object> label =
        row ->
            switch (family) {
              case LINEAR -> 500 + 30 * age(row) + row * row * row % 101 * 10;
              case POISSON -> 200 + 3 * age(row) + row * 5 % 23;
              default -> row * 13 % 19 + age(row) / 10 > 12 ? "Yes" : "No";
            };
    return Tables.of(folder, "y,age", ROWS, row -> label.apply(row) + "," + age(row));
  }

  private Table others(Family family) {
    return family == Family.COX
        ? Tables.of(
            folder,
            "income,plan,time",
            ROWS,
            row -> income(row) + "," + plan(row) + "," + (1 + row * 11 % 17))
        : Tables.of(folder, "income,plan", ROWS, row -> income(row) + "," + plan(row));
  }

  @ParameterizedTest
  @EnumSource(Family.class)
  void givesTheResultsOfStatsmodels(Family family) {
    assertLike(fit(options(family), labels(family), others(family)), expected(family));
  }

  private static String expected(Family family) {
    return Objects.requireNonNull(EXPECTED.get(family));
  }

  @Test
  void aRowWithAMissingCellIsLeftOutAtAllOwners() throws IOException {
    Table gaps =
        Tables.of(
            folder,
            "=income,plan",
            ROWS,
            row -> (row % 10 == 0 ? "" : income(row)) + "," + (row % 10 == 5 ? "NA" : plan(row)));
    Coefficients found = fit(options(Family.LINEAR), labels(Family.LINEAR), gaps);
    assertLike(found, FEWER_ROWS.replace("income", "=income"));
    assertThat(found.get("age").p()).isCloseTo(1.2592e-9, withinPercentage(0.1));
    found.write(folder.resolve("out.csv"));
    assertThat(Files.readString(folder.resolve("out.csv")))
        .startsWith("term,estimate,std_error,z,p\nintercept,811.29")
        .contains("\n'=income,0.002944");
  }

  @Test
  @Tag("long")
  void eitherJoinUsesTheCommonRows() {
    int[] backwards = IntStream.range(0, ROWS).map(i -> ROWS - 1 - i).toArray();
    Table a =
        labels(Family.LINEAR).select(IntStream.range(0, ROWS).filter(r -> r % 10 != 0).toArray());
    Table b =
        others(Family.LINEAR).select(Arrays.stream(backwards).filter(r -> r % 10 != 5).toArray());
    assertLike(fit(options(Family.LINEAR).withRevealMatches(true), a, b), FEWER_ROWS);
    Coefficients hidden = fit(options(Family.LINEAR).withJoin(true), a, b);
    assertLike(hidden, FEWER_ROWS);
    // With 40 degrees of freedom in place of 43, which would tell the number of matches.
    assertThat(hidden.get("age").p()).isBetween(1.9e-9, 2.1e-9);
    assertLike(
        fit(
            options(Family.COX).withJoin(true),
            labels(Family.COX),
            others(Family.COX).select(backwards)),
        expected(Family.COX));
  }

  @Test
  @Tag("long")
  void flagsChooseTheColumnsAndCodesSortByValue() {
    Map<String, Integer> codes = Map.of("basic", 9, "gold", 10, "silver", 200);
    Table coded =
        Tables.of(
            folder,
            "age,plan,noise",
            ROWS,
            row -> income(row) + "," + codes.get(plan(row)) + "," + row);
    assertLike(
        fit(
            options(Family.LINEAR).withIgnored(List.of("noise")).withCategorical(List.of("plan")),
            labels(Family.LINEAR),
            coded),
        expected(Family.LINEAR)
            .replace("gold", "10")
            .replace("silver", "200")
            .replace("age", "a.age")
            .replace("income", "b.age"));
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(
      value = Protocol.class,
      names = {"DEALER", "THREE_PARTY", "SIMULATE"})
  void threeOwnersFitUnderEachProtocol(Protocol protocol) {
    Table incomes = Tables.of(folder, "income,plan", ROWS, row -> income(row) + "," + plan(row));
    Table times = Tables.of(folder, "time", ROWS, row -> "" + (1 + row * 11 % 17));
    assertLike(
        fit(protocol, options(Family.COX), labels(Family.COX), incomes, times),
        expected(Family.COX));
    assertLike(
        fit(
            protocol,
            options(Family.LOGISTIC).withIgnored(List.of("time")),
            times,
            incomes,
            labels(Family.LOGISTIC)),
        expected(Family.LOGISTIC));
  }

  /** Of two groups, the log odds and their errors follow from the four counts. */
  @Test
  @Tag("long")
  void twoPartiesFitWithoutADealer() {
    Table labels = Tables.of(folder, "y", 20, row -> row < 4 || row >= 14 ? "1" : "0");
    Table groups = Tables.of(folder, "x", 20, row -> "" + row / 10);
    assertLike(
        fit(Protocol.TWO_PARTY, options(Family.LOGISTIC), labels, groups),
        "intercept,-0.405465,0.645497\nx,0.810930,0.912871");
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(Family.class)
  void givesTheResultsOfRealTables(Family family) throws IOException {
    Path data = Path.of("../../shared/data/regress", family.name().toLowerCase(Locale.ROOT));
    assumeTrue(Files.isDirectory(data));
    String expected = Files.readString(data.resolve("expected.txt"));
    assertLike(
        fit(
            options(family),
            Table.read(data.resolve("a.csv"), "id"),
            Table.read(data.resolve("b.csv"), "id")),
        expected.substring(expected.indexOf('\n') + 1));
  }
}
