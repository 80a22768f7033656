package io.crypten4j.data;

import static io.crypten4j.data.Regressions.assertLike;
import static io.crypten4j.data.Regressions.fit;
import static io.crypten4j.data.Regressions.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.core.Protocol;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hard tables are right or refused, each for its own reason. */
class RegressionLimitsTest {
  private static final int ROWS = 40;

  @TempDir Path folder;

  private Table table(String columns, IntFunction<Object> cells) {
    return Tables.of(folder, columns, ROWS, row -> cells.apply(row).toString());
  }

  private static void assertRefused(String reason, RegressionOptions options, Table... tables) {
    assertThatThrownBy(() -> fit(options, tables))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void anOwnerIsToldWhichOfItsColumnsAreCollinear() {
    Table labels = table("y", row -> row % 7);
    assertRefused(
        "column 'sum': it is collinear with 'u' and 'v'",
        options(Family.LINEAR),
        labels,
        table("u,w,v,sum", row -> row + "," + row % 2 + "," + row % 3 + "," + (row + row % 3)));
    assertRefused(
        "collinear with the intercept", options(Family.LINEAR), labels, table("u", row -> 0.1));
  }

  @Test
  void collinearityAcrossOwnersIsFoundInSecret() {
    assertRefused(
        "the columns are collinear",
        options(Family.LINEAR),
        table("y,born", row -> row % 7 + "," + (1950 + row)),
        table("age", row -> 70 - row));
  }

  @Test
  void rowsAndCategoriesMustRemainBesideTheOthersGaps() {
    Table gaps = table("y", row -> row < 25 ? row % 7 : "");
    assertRefused(
        "too few rows", options(Family.LINEAR), gaps, table("u", row -> row < 14 ? "" : row));
    assertRefused(
        "a category has no row",
        options(Family.LINEAR),
        gaps,
        table("u", row -> row > 30 ? "a" : row % 2 == 0 ? "b" : "c"));
  }

  @Test
  void aRareCategoryIsRefusedBeforeAHiddenJoinCouldShowItsMatch() {
    RegressionOptions join = options(Family.LINEAR).withJoin(true);
    Table labels = table("y", row -> row % 7);
    assertRefused(
        "fewer than 5 rows",
        join,
        labels,
        table("u", row -> row == 3 ? "vip" : row % 2 == 0 ? "b" : "c"));
    assertRefused("fewer than 5 rows", join, labels, table("u", row -> row == 3 ? 1 : 0));
  }

  @Test
  @Tag("long")
  void besideAYesOrANoAnyWordMeansTheOpposite() {
    Table inputs = table("u", row -> row);
    for (List<String> words : List.of(List.of("Yes", "declined"), List.of("Default", "no"))) {
      Table labels = table("y", row -> words.get(row > 20 != (row % 5 == 0) ? 0 : 1));
      assertThat(Regressions.fit(options(Family.LOGISTIC), labels, inputs).get("u").estimate())
          .isPositive();
    }
  }

  @Test
  void badLabelsAndChoicesAreRefusedByName() {
    Table labels = table("y", row -> row % 3 - 1);
    Table inputs = table("u", row -> row);
    assertRefused("two values", options(Family.LOGISTIC), labels, inputs);
    assertRefused("line 2, column 'y': a Poisson", options(Family.POISSON), labels, inputs);
    assertRefused("same in every row", options(Family.LINEAR), table("y", row -> 1), inputs);
    assertRefused("pooled rows", options(Family.LINEAR), labels, labels);
    assertRefused("the time 'time' is a column at no party", options(Family.COX), labels, inputs);
    assertRefused(
        "no owner has the column 'v'",
        options(Family.LINEAR).withIgnored(List.of("v")),
        labels,
        inputs);
    assertThatThrownBy(RegressionOptions.of("id", "y", Family.COX)::check)
        .hasMessageContaining("--time");
    assertThatThrownBy(() -> fit(Protocol.SPDZ2K, options(Family.LINEAR), labels, inputs))
        .hasMessageContaining("cannot protect a regression");
  }

  @Test
  @Tag("long")
  void separationIsFoundInEveryFamily() {
    Table rare = table("u", row -> row < 4 ? "rare" : "common");
    Table never = table("y,time", row -> (row < 4 ? 0 : row % 2) + "," + (50 - row));
    assertRefused(
        "separation",
        options(Family.LOGISTIC),
        table("y", row -> row / 20),
        table("u", row -> row));
    assertRefused("separation", options(Family.LOGISTIC).withIgnored(List.of("time")), never, rare);
    assertRefused(
        "separation", options(Family.POISSON), table("y", row -> row < 4 ? 0 : 300 + row), rare);
    assertRefused("separation", options(Family.COX), never, rare);
  }

  @Test
  @Tag("long")
  void whatCannotBeFittedGivesNoNumbers() {
    assertRefused(
        "label exactly",
        options(Family.LINEAR),
        table("y", row -> 3 * row),
        table("u", row -> row));
    assertRefused(
        "no convergence",
        options(Family.COX),
        table("y,time", row -> "1," + row),
        table("u", row -> row));
    assertRefused(
        "at risk",
        options(Family.COX),
        table("y,time", row -> (row < 4 ? 0 : 1) + "," + row),
        table("u", row -> row < 4 ? 1 : 0));
  }

  /** Each year has errors of both signs, so the polynomial itself is the fit. */
  @Test
  @Tag("long")
  void aNearPerfectFitOfYearsAndTheirSquaresKeepsItsDigits() {
    IntUnaryOperator year = row -> 2000 + row / 2;
    IntUnaryOperator square = row -> year.applyAsInt(row) * year.applyAsInt(row);
    assertLike(
        fit(
            options(Family.LINEAR),
            table(
                "y,year",
                row ->
                    5
                        + 3 * year.applyAsInt(row)
                        + 2 * square.applyAsInt(row)
                        + (row % 2 - 0.5)
                        + ","
                        + year.applyAsInt(row)),
            table("square", square::applyAsInt)),
        "intercept,5,11203.3\nyear,3,11.1504\nsquare,2,0.00277441");
  }
}
