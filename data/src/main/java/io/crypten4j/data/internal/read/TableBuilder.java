package io.crypten4j.data.internal.read;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.DataErrors;
import io.crypten4j.data.internal.formats.Limits;
import io.crypten4j.data.internal.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers the rows below a header into columns, whatever the file's format. */
final class TableBuilder {
  private final Path path;
  private final Header header;
  private final List<Cells> columns = new ArrayList<>();
  private final List<String> notes;
  private int[] lines = new int[64];
  private int rows;
  private int blank;
  private int blankBeforeLastRow;

  TableBuilder(Path path, Header header, List<String> notesSoFar) {
    this.path = path;
    this.header = header;
    this.notes = new ArrayList<>(notesSoFar);
    if (header.line() > 1) {
      notes.add(
          path + ": skipped " + Text.count(header.line() - 1, "line") + " above the column names");
    }
    checkNames();
    header.names().forEach(name -> columns.add(new Cells(name)));
  }

  /** Cleans the cells in place, and gives their number up to the last that is not empty. */
  static int clean(String[] cells) {
    int filled = 0;
    for (int i = 0; i < cells.length; i++) {
      cells[i] = Text.clean(cells[i]);
      filled = cells[i].isEmpty() ? filled : i + 1;
    }
    return filled;
  }

  /** Takes cells that are {@linkplain #clean cleaned}, with the number that this gave. */
  void add(int line, String[] cells, int filled) {
    if (filled == 0) {
      blank++;
      return;
    }
    if (filled > columns.size()) {
      throw unnamed(line, filled);
    }
    blankBeforeLastRow = blank;
    Limits.checkRows(path, rows + 1L, columns.size());
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).add(i < cells.length ? cells[i] : "");
    }
    if (rows == lines.length) {
      lines = Arrays.copyOf(lines, 2 * rows);
    }
    lines[rows++] = line;
  }

  void markDecimalPoint(int column) {
    columns.get(column).markDecimalPoint();
  }

  CsvTable build(boolean encodingGuessed) {
    dropUnnamedColumns();
    // With one column, an empty cell and a blank row look alike.
    if (columns.size() == 1 && blankBeforeLastRow > 0) {
      notes.add(path + ": skipped " + Text.count(blankBeforeLastRow, "blank row") + " as missing");
    }
    return new CsvTable(
        path, header.separator(), columns, Arrays.copyOf(lines, rows), notes, encodingGuessed);
  }

  private void checkNames() {
    if (header.names().size() > Limits.MAX_COLUMNS) {
      throw DataErrors.at(
          path,
          header.line(),
          header.names().size() + " columns; the limit is " + Limits.MAX_COLUMNS);
    }
    Map<String, Integer> seen = new HashMap<>();
    for (int i = 0; i < header.names().size(); i++) {
      String name = header.names().get(i);
      Integer earlier = name.isEmpty() ? null : seen.put(Text.columnKey(name), i);
      if (earlier != null) {
        throw DataErrors.at(
            path,
            header.line(),
            name,
            "columns "
                + (earlier + 1)
                + " and "
                + (i + 1)
                + " have this name, letter case aside; rename one");
      }
    }
  }

  private void dropUnnamedColumns() {
    for (int i = 0; i < columns.size(); i++) {
      Cells column = columns.get(i);
      int row = column.name().isEmpty() ? column.firstFilled() : -1;
      if (row >= 0 && i > 0) {
        throw unnamed(lines[row], i + 1);
      }
      if (row >= 0) {
        notes.add(path + ": left out the first column, which has no name, as row numbers");
      }
    }
    columns.removeIf(column -> column.name().isEmpty());
  }

  private DataException unnamed(int line, int column) {
    return DataErrors.at(
        path, line, "column " + column + " holds a value but has no name; name it or remove it");
  }
}
