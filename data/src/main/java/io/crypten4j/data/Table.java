package io.crypten4j.data;

import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.read.TableReader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;

/**
 * One owner's table, as people save them: CSV, gzipped or not, an .xlsx workbook or Parquet.
 * Whatever is ambiguous is refused with a {@link DataException}. Column names match whatever their
 * letter case, and spaces equal underscores.
 */
public final class Table {
  private final CsvTable csv;

  private Table(CsvTable csv) {
    this.csv = csv;
  }

  /**
   * Reads a file of up to 1 GiB, 5 million rows, 10,000 columns and 100 million cells. Column names
   * alone make a table of no rows.
   *
   * @param knownColumn the name of any one column, which tells the header from a title above it,
   *     and one sheet from the others
   */
  public static Table read(Path file, String knownColumn) {
    return new Table(TableReader.read(file, knownColumn, null));
  }

  /**
   * As {@link #read(Path, String)}, for a CSV file whose encoding is known and not to be detected.
   */
  public static Table read(Path file, String knownColumn, Charset encoding) {
    return new Table(TableReader.read(file, knownColumn, encoding));
  }

  /** The number of rows of data. Blank rows do not count. */
  public int rows() {
    return csv.rows();
  }

  /**
   * These rows, counted from 0, in this order. Errors still name the file's lines, and numbers are
   * read as in the whole file, so a bad one is refused even in a row that is left out.
   */
  public Table select(int[] rows) {
    return new Table(csv.select(rows));
  }

  /** The names of the columns, in the file's order. */
  public List<String> columns() {
    return csv.columns();
  }

  /** Whether there is a column of this name. */
  public boolean has(String column) {
    return csv.has(column);
  }

  /** Whether a column is meant as numbers. If not, it is text. */
  public boolean isNumeric(String column) {
    return csv.isNumeric(column);
  }

  /**
   * A column's numbers, with NaN for a missing one and 0.125 for 12.5%. Any other cell is refused.
   */
  public double[] numbers(String column) {
    return csv.numbers(column);
  }

  /** A column's cells, without the spaces around them. */
  public List<String> text(String column) {
    return csv.text(column);
  }

  /**
   * A column's cells as ids for {@link PrivateJoin#revealMatches}, one for each row and spelled as
   * in the file. Two that the join takes for the same are refused, and so are one that has lost
   * digits and a row of totals. A missing one stays, and matches nothing.
   */
  public List<String> ids(String column) {
    return ids(List.of(column));
  }

  /** As {@link #ids(String)}, for a key of several columns. Tabs part each id's cells. */
  public List<String> ids(List<String> columns) {
    return new IdColumns(columns, false).checked(csv);
  }

  /**
   * As {@link #ids(List)}, for {@link PrivateJoin#revealExactMatches}: only an id that is written
   * twice is refused.
   */
  public List<String> exactIds(List<String> columns) {
    return new IdColumns(columns, true).checked(csv);
  }

  /** What the owner should know about how the file was read. No note holds a cell's value. */
  public List<String> notes() {
    return csv.notes();
  }

  @Override
  public String toString() {
    return csv.toString();
  }

  CsvTable csv() {
    return csv;
  }
}
