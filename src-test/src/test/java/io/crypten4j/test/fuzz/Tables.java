package io.crypten4j.test.fuzz;

import io.crypten4j.data.internal.column.Codes;
import io.crypten4j.data.internal.column.ColumnKind;
import io.crypten4j.data.internal.column.Compression;
import io.crypten4j.data.internal.column.Reading;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.read.TableReader;
import io.crypten4j.data.internal.read.Totals;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What holds for a table of any format: each use of it gives values, or an error that names the
 * file.
 */
final class Tables {
  private static final int MOST_COLUMNS = 12;

  private Tables() {}

  static boolean reads(Path file) {
    return reads(file, null);
  }

  static boolean reads(Path file, @Nullable Charset encoding) {
    Optional<CsvTable> read =
        Checks.parsed(file.toString(), () -> TableReader.read(file, "id", encoding));
    read.ifPresent(Tables::use);
    return read.isPresent();
  }

  private static void use(CsvTable table) {
    String name = table.file().toString();
    Checks.require(table.has("id"), "the known column is there");
    for (String column : table.columns().stream().limit(MOST_COLUMNS).toList()) {
      Checks.require(table.text(column).size() == table.rows(), "each row has a cell");
      ColumnKind kind = ColumnKind.of(table, column);
      table.text(column).forEach(Codes::key);
      Checks.parsed(name, () -> new IdColumns(List.of(column), false).keys(table));
      if (kind.hasNumbers()) {
        Checks.parsed(name, () -> numbers(table, column, kind == ColumnKind.DATES));
      }
    }
  }

  private static double[] numbers(CsvTable table, String column, boolean dates) {
    double[] values =
        Reading.fit(table, column, dates, IntStream.range(0, table.rows()).toArray())
            .values(table, column);
    Checks.require(Arrays.stream(values).noneMatch(Double::isInfinite), "numbers are finite");
    Compression.fit(values);
    if (!dates) {
      double[] written = table.numbers(column);
      table.forEachDecimal(
          column,
          (exact, row) ->
              Checks.require(exact.doubleValue() == written[row], "the digits give the number"));
      Totals.refuseAmong(table, column, note -> {});
    }
    return values;
  }
}
