package io.crypten4j.data.internal.read;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.formats.Limits;
import io.crypten4j.data.internal.formats.ParquetFile;
import io.crypten4j.data.internal.formats.TypedRow;
import io.crypten4j.data.internal.formats.Workbook;
import io.crypten4j.data.internal.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads workbooks and Parquet files as the tables that their CSV files would be. */
final class TypedTables {
  private static final Pattern PANDAS_INDEX = Pattern.compile("__index_level_\\d+__");

  /** People type text in a workbook, so a point in it may be a thousands mark. */
  private static final char AS_IN_WORKBOOKS = '\t';

  private static final char AS_IN_PARQUET = ',';

  private final Path path;
  private final TableBuilder table;
  private long characters;

  private TypedTables(Path path, Header header, List<String> notes) {
    this.path = path;
    this.table = new TableBuilder(path, header, notes);
  }

  static CsvTable readWorkbook(Path path, String knownColumn) throws IOException {
    try (Workbook book = Workbook.open(path)) {
      Map<String, List<Header>> starts = new LinkedHashMap<>();
      for (String sheet : book.sheets()) {
        starts.put(
            sheet,
            book.firstRows(sheet, Header.MAX_LINE).stream()
                .map(row -> header(row.line(), AS_IN_WORKBOOKS, row.cells()))
                .toList());
      }
      String sheet = sheetWith(path, knownColumn, starts);
      Header header =
          Header.choose(path, knownColumn, starts.getOrDefault(sheet, List.of()), List.of());
      List<String> notes =
          starts.size() > 1 ? List.of(path + ": read the sheet " + Text.quote(sheet)) : List.of();
      TypedTables reader = new TypedTables(path, header, notes);
      book.forEachRow(
          sheet,
          row -> {
            if (row.line() > header.line()) {
              reader.add(row, IntStream.range(0, row.cells().size()).toArray());
            }
          });
      return reader.table.build(false);
    }
  }

  static CsvTable readParquet(Path path, String knownColumn) {
    ParquetFile parquet = ParquetFile.open(path);
    List<String> names = parquet.columns();
    int[] kept =
        IntStream.range(0, names.size())
            .filter(i -> !PANDAS_INDEX.matcher(names.get(i)).matches())
            .toArray();
    Header header = header(1, AS_IN_PARQUET, IntStream.of(kept).mapToObj(names::get).toList());
    List<String> notes =
        kept.length < names.size()
            ? List.of(path + ": left out pandas' index, which has no name, as row numbers")
            : List.of();
    TypedTables reader =
        new TypedTables(path, Header.choose(path, knownColumn, List.of(header), List.of()), notes);
    parquet.forEachRow(row -> reader.add(row, kept));
    return reader.table.build(false);
  }

  private static String sheetWith(Path path, String column, Map<String, List<Header>> starts) {
    String key = Text.columnKey(column);
    List<String> all = List.copyOf(starts.keySet());
    List<String> found =
        starts.entrySet().stream()
            .filter(start -> start.getValue().stream().anyMatch(line -> line.has(key)))
            .map(Map.Entry::getKey)
            .toList();
    if (found.size() > 1) {
      throw new DataException(
          "%s has a column %s in the sheets %s; hide or delete all but one"
              .formatted(path, Text.quote(column), Header.listed(found)));
    }
    if (found.isEmpty() && all.size() != 1) {
      throw new DataException(
          "%s has no column %s in its visible sheets %s"
              .formatted(path, Text.quote(column), Header.listed(all)));
    }
    return found.isEmpty() ? all.get(0) : found.get(0);
  }

  /** A sheet may have thousands of cells that are formatted but empty. */
  private static Header header(int line, char separator, List<String> names) {
    String[] cells = names.toArray(String[]::new);
    int filled = TableBuilder.clean(cells);
    return new Header(line, 0, separator, List.of(cells).subList(0, filled));
  }

  private void add(TypedRow row, int[] columns) {
    String[] cells = IntStream.of(columns).mapToObj(row.cells()::get).toArray(String[]::new);
    long length = Arrays.stream(cells).mapToLong(String::length).sum();
    if (length > Limits.MAX_ROW_CHARS) {
      throw TextFile.tooLong(path, row.line());
    }
    characters += length;
    Limits.checkUnpacked(path, characters);
    table.add(row.line(), cells, TableBuilder.clean(cells));
    for (int i = 0; i < cells.length; i++) {
      if (row.numbers().get(columns[i]) && cells[i].indexOf('.') >= 0) {
        table.markDecimalPoint(i);
      }
    }
  }
}
