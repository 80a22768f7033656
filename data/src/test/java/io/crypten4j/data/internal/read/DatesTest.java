package io.crypten4j.data.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.data.Tables;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2020-12-31                    | 2020-12-31T00:00
          2020/1/5                      | 2020-01-05T00:00
          2020-12-31T18:00:30.5         | 2020-12-31T18:00:30.5
          2020-12-31 18:00:00+02:00     | 2020-12-31T16:00
          2020-12-31 18:00:00+00        | 2020-12-31T18:00
          2020-12-31 18:00:00 -0130     | 2020-12-31T19:30
          2020-12-31T06:00Z             | 2020-12-31T06:00
          2020-12-31 06:00:00 UTC       | 2020-12-31T06:00
          2020年1月5日                  | 2020-01-05T00:00
          03.04.2020                    | 2020-04-03T00:00
          31.12.20 7:30                 | 2020-12-31T07:30
          12/31/2020 1:05:00 PM         | 2020-12-31T13:05
          12/31/2020 12:05 am           | 2020-12-31T00:05
          12/31/65                      | 1965-12-31T00:00
          31/12/2020                    | 2020-12-31T00:00
          31-12-2020                    | 2020-12-31T00:00
          5 Jan 2020                    | 2020-01-05T00:00
          5 September 2020              | 2020-09-05T00:00
          5 Sept 2020                   | 2020-09-05T00:00
          05-MAY-20                     | 2020-05-05T00:00
          05JAN2020:10:00:00            | 2020-01-05T10:00
          January 5, 2020               | 2020-01-05T00:00
          2020-03                       | 2020-03-01T00:00
          3/2020                        | 2020-03-01T00:00
          Jan-2020                      | 2020-01-01T00:00
          March 2020                    | 2020-03-01T00:00
          """)
  void readsAFormat(String cell, LocalDateTime expected) {
    CsvTable table = column(cell, "", "NaT");
    double days = (double) expected.toInstant(ZoneOffset.UTC).toEpochMilli() / 86_400_000;
    assertThat(table.isDate("d")).isTrue();
    assertThat(table.days("d")[0]).isCloseTo(days, within(1e-9));
    assertThat(table.days("d")[1]).isNaN();
    assertThat(table.days("d")[2]).isNaN();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "2020", "20201231", "12.2020", "4711-03", "May", "1.2.3", "10-12"})
  void otherCellsAreNoDates(String cell) {
    assertThat(column(cell).isDate("d")).isFalse();
  }

  @Test
  void aRowThatIsLeftOutStillTellsTheOrder() {
    CsvTable table = column("12/31/2020", "01/02/2020", "03/04/2020");
    CsvTable last = table.select(new int[] {2, 1}).select(new int[] {0});
    assertThat(last.dateOrder("d")).isEqualTo(DateOrder.MONTH_FIRST);
    assertThat(last.days("d")).containsExactly(day("2020-03-04"));
  }

  @Test
  void anOpenOrderComesFromTheCallerOrAnotherColumn() {
    CsvTable open = column("01/01/2020", "03/04/2020");
    assertThat(open.isDate("d")).isTrue();
    assertThatThrownBy(() -> open.days("d"))
        .hasMessageContainingAll("line 3, column 'd'", "cannot be told apart", "year first");
    assertThat(open.days("d", DateOrder.DAY_FIRST)).endsWith(day("2020-04-03"));
    assertThat(open.days("d", DateOrder.MONTH_FIRST)).endsWith(day("2020-03-04"));
    assertThat(column("01/01/2020").dateOrder("d")).isEqualTo(DateOrder.UNKNOWN);
    assertThat(Tables.csv(Tables.of(folder, "d,e", "03/04/2020,31/12/2020")).days("d"))
        .containsExactly(day("2020-04-03"));
  }

  @Test
  void aMisfitIsRefusedByLine() {
    assertThatThrownBy(() -> column("13/01/2020", "14/01/2020", "01/15/2020").days("d"))
        .hasMessageContainingAll("line 4", "another format or order");
    assertThatThrownBy(() -> column("2021-02-28", "2021-02-29").days("d"))
        .hasMessageContainingAll("line 3", "does not exist")
        .hasMessageNotContaining("02-29");
  }

  private CsvTable column(String... cells) {
    return Tables.csv(Tables.of(folder, "d", cells.length, row -> '"' + cells[row] + '"'));
  }

  private static double day(String date) {
    return (double) LocalDate.parse(date).toEpochDay();
  }
}
