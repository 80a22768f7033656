package io.crypten4j.data.internal.read;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The columns that together identify a row.
 *
 * @param exact whether ids are compared as they are written
 */
public record IdColumns(List<String> names, boolean exact) {
  private static final int TOO_MANY_FOR_CHANCE = 3;

  public IdColumns {
    names = List.copyOf(names);
    if (names.isEmpty() || names.stream().map(Text::columnKey).distinct().count() < names.size()) {
      throw new IllegalArgumentException(
          "the id's columns are "
              + names.stream().map(Text::quote).toList()
              + "; expected one or more different column names");
    }
  }

  public IdColumns withExact(boolean value) {
    return new IdColumns(names, value);
  }

  public List<String> columnKeys() {
    return names.stream().map(Text::columnKey).toList();
  }

  public boolean contains(String column) {
    return columnKeys().contains(Text.columnKey(column));
  }

  /** What the parties must agree on, by name. */
  public Map<String, String> shared() {
    return new TreeMap<>(
        Map.of(
            "exact-ids", exact ? "given" : "not given", "id", Text.count(names.size(), "column")));
  }

  /** Each row's id as the file has it, unchecked. */
  public List<String> spellings(CsvTable table) {
    List<List<String>> columns = names.stream().map(table::text).toList();
    if (columns.size() == 1) {
      return columns.get(0);
    }
    return IntStream.range(0, table.rows())
        .mapToObj(
            row ->
                columns.stream()
                    .map(cells -> cells.get(row))
                    .collect(Collectors.joining(IdKeys.SEPARATOR)))
        .toList();
  }

  /** Each row's id as it is compared. Refuses ids that cannot tell the rows apart. */
  public List<String> keys(CsvTable table) {
    return reader(table).of(spellings(table), exact);
  }

  /** As {@link #keys}, where an id may have several rows. */
  public List<String> keysWithRepeats(CsvTable table) {
    return reader(table).withRepeats(spellings(table), exact);
  }

  private IdKeys reader(CsvTable table) {
    String first = names.get(0);
    Cells cells = table.cells(first);
    // Before the ids, since the labels of subtotals repeat.
    table.refuseTotals(this);
    for (int row = 0; row < cells.size(); row++) {
      if (cells.get(row).equalsIgnoreCase(cells.name())) {
        throw table.error(row, first, "the column names are repeated here; remove the row");
      }
    }
    return new IdKeys(
        row -> "line " + table.line(row),
        (row, problem) -> table.error(row, first, problem),
        "--exact-ids");
  }

  /** Each row's id as the file has it, after the checks of {@link #keys}. */
  public List<String> checked(CsvTable table) {
    keys(table);
    return spellings(table);
  }

  /**
   * The rows that a join has matched. Refuses to go on if only ids of ASCII are among them, where
   * the cause may be a wrong guess of the encoding.
   */
  public CsvTable matched(CsvTable table, int[] rows, Consumer<String> notes) {
    notes.accept(
        "%s: every owner holds %s of its %s"
            .formatted(table.file(), rows.length, Text.count(table.rows(), "id")));
    if (table.isEncodingGuessed()) {
      List<String> ids = spellings(table);
      IntPredicate beyondAscii = row -> ids.get(row).chars().anyMatch(c -> c > 127);
      long count = IntStream.range(0, ids.size()).filter(beyondAscii).count();
      if (Arrays.stream(rows).noneMatch(beyondAscii)
          && count * rows.length >= TOO_MANY_FOR_CHANCE * (ids.size() - count)) {
        throw new DataException(
            table.about(
                names.get(0),
                "none of the %s with letters beyond ASCII has a match, so the detected encoding may be wrong;"
                        .formatted(Text.count(count, "id"))
                    + " name it with --encoding"));
      }
    }
    return table.select(rows);
  }

  /** The rows that have an id. No other can be matched with another owner's. */
  public CsvTable identified(CsvTable table, Consumer<String> notes) {
    List<String> keys = keys(table);
    int firstMissing = keys.indexOf(IdKeys.MISSING);
    if (firstMissing < 0) {
      return table;
    }
    int[] rows =
        IntStream.range(0, keys.size()).filter(i -> !keys.get(i).equals(IdKeys.MISSING)).toArray();
    if (rows.length == 0) {
      throw new DataException(table.about(names.get(0), "no row has an id"));
    }
    notes.accept(
        table.about(
            names.get(0),
            "left out %s whose id is missing, first on line %s%s"
                .formatted(
                    Text.count(keys.size() - rows.length, "row"),
                    table.line(firstMissing),
                    exact ? "" : "; with --exact-ids, a word such as NA is an id")));
    return table.select(rows);
  }
}
