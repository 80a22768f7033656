package io.crypten4j.data.internal.read;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.DataErrors;
import io.crypten4j.data.internal.text.Text;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The cells of one owner's file, or of some of its rows, and how they read as numbers. */
public final class CsvTable {
  private final Path file;
  private final Map<String, Cells> columns = new LinkedHashMap<>();
  private final int[] lines;
  private final boolean encodingGuessed;
  private final List<String> notes;
  private final Predicate<String> numeric;
  private final UnaryOperator<String> units;
  private final Function<String, double[]> numbers;
  private final BiConsumer<String, ObjIntConsumer<BigDecimal>> decimals;
  private final DateReader dates;
  private final IntUnaryOperator rowInFile;

  /** Volatile, since the parties of a local session may share one table. */
  private volatile boolean freeOfTotals;

  CsvTable(
      Path file,
      char separator,
      List<Cells> columns,
      int[] lines,
      List<String> notes,
      boolean encodingGuessed) {
    this.file = file;
    this.encodingGuessed = encodingGuessed;
    columns.forEach(cells -> this.columns.put(Text.columnKey(cells.name()), cells));
    this.lines = lines;
    this.notes = List.copyOf(notes);
    this.units = this::firstSign;
    NumberReader reader = new NumberReader(this, separator, columns);
    this.numeric = column -> reader.isNumeric(cells(column));
    this.numbers = column -> reader.read(cells(column));
    this.decimals = (column, action) -> reader.forEachDecimal(cells(column), action);
    this.dates = new DateReader(this);
    this.rowInFile = row -> row;
  }

  /** The numbers of a column are multiplied by ten to the power that it has in the map. */
  private CsvTable(CsvTable whole, int[] rows, Map<String, Integer> powers) {
    this.file = whole.file;
    this.encodingGuessed = whole.encodingGuessed;
    this.lines = Arrays.stream(rows).map(whole::line).toArray();
    whole.columns.forEach(
        (key, cells) -> {
          Cells selected = new Cells(cells.name());
          Arrays.stream(rows).forEach(row -> selected.add(cells.get(row)));
          columns.put(key, selected);
        });
    this.notes = whole.notes;
    this.freeOfTotals = true;
    this.dates = whole.dates;
    this.rowInFile = row -> whole.rowInFile.applyAsInt(rows[row]);
    this.units = column -> powers.containsKey(whole.cells(column).name()) ? "" : whole.unit(column);
    // A row that is left out may be the one that tells a decimal mark from a thousands mark.
    this.numeric = whole.numeric;
    this.decimals =
        (column, action) -> {
          BigDecimal[] all = new BigDecimal[whole.rows()];
          int power = powers.getOrDefault(whole.cells(column).name(), 0);
          whole.forEachDecimal(column, (value, row) -> all[row] = value.scaleByPowerOfTen(power));
          for (int row = 0; row < rows.length; row++) {
            if (all[rows[row]] != null) {
              action.accept(all[rows[row]], row);
            }
          }
        };
    this.numbers =
        column -> {
          double[] all = whole.numbers(column);
          double[] selected = Arrays.stream(rows).mapToDouble(row -> all[row]).toArray();
          if (powers.containsKey(whole.cells(column).name())) {
            forEachDecimal(column, (value, row) -> selected[row] = value.doubleValue());
          }
          return selected;
        };
  }

  /** The number of rows of data. Blank rows do not count. */
  public int rows() {
    return lines.length;
  }

  /**
   * These rows, counted from 0, in this order. Errors still name the file's lines, and numbers are
   * read as in the whole file, so a bad one is refused even in a row that is left out.
   */
  public CsvTable select(int[] rows) {
    return new CsvTable(this, rows.clone(), Map.of());
  }

  /** The names of the columns, in the file's order. */
  public List<String> columns() {
    return columns.values().stream().map(Cells::name).toList();
  }

  /** Whether there is a column of this name. */
  public boolean has(String column) {
    return columns.containsKey(Text.columnKey(column));
  }

  /** Whether a column is meant as numbers. If not, it is text. */
  public boolean isNumeric(String column) {
    return numeric.test(column);
  }

  /**
   * A column's numbers, with NaN for a missing one and 0.125 for 12.5%. Any other cell is refused.
   */
  public double[] numbers(String column) {
    return numbers.apply(column);
  }

  /** Whether a column is meant as dates, although {@link #days} may still refuse it. */
  public boolean isDate(String column) {
    return dates.isDate(column);
  }

  /** How the file's dates are read in this column. Refuses what {@link #days} refuses. */
  public DateOrder dateOrder(String column) {
    return dates.read(column, DateOrder.UNKNOWN).order();
  }

  /**
   * A column's dates as days since 1970-01-01, with a fraction for a time of day and NaN for a
   * missing one. Any other cell is refused, and so are dates whose day may be their month.
   */
  public double[] days(String column) {
    return days(column, DateOrder.UNKNOWN);
  }

  /** The same, with the order to take if the column's own cells leave it open. */
  public double[] days(String column, DateOrder ifOpen) {
    double[] all = dates.read(column, ifOpen).days();
    return IntStream.range(0, rows()).mapToDouble(row -> all[rowInFile.applyAsInt(row)]).toArray();
  }

  /** A column's cells, without the spaces around them. */
  public List<String> text(String column) {
    return IntStream.range(0, rows()).mapToObj(cells(column)::get).toList();
  }

  /** What the owner should know about how the file was read. No note holds a cell's value. */
  public List<String> notes() {
    return notes;
  }

  @Override
  public String toString() {
    return "Table[" + file + ", " + rows() + " rows, " + columns.size() + " columns]";
  }

  /** The name of the column with this {@link Text#columnKey}, as the file spells it. */
  public String spelling(String key) {
    return Objects.requireNonNull(columns.get(key)).name();
  }

  /** As {@link #numbers}, with every digit and without the missing ones. Gives each one's row. */
  public void forEachDecimal(String column, ObjIntConsumer<BigDecimal> action) {
    decimals.accept(column, action);
  }

  /**
   * The first currency or percent sign among a column's numbers, or nothing. {@link #numbers} has
   * applied a percent sign.
   */
  public String unit(String column) {
    return units.apply(column);
  }

  /** The same with 12.5 for 12.5%. */
  public CsvTable withoutPercentSigns() {
    Map<String, Integer> powers = new HashMap<>();
    for (String column : columns()) {
      String unit = unit(column);
      if (Notation.isPercent(unit)) {
        powers.put(column, Notation.places(unit));
      }
    }
    return powers.isEmpty()
        ? this
        : new CsvTable(this, IntStream.range(0, rows()).toArray(), powers);
  }

  private String firstSign(String column) {
    return IntStream.range(0, rows())
        .mapToObj(cells(column)::get)
        .map(Notation::unit)
        .filter(unit -> !unit.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** Searches the whole file, and only once: among selected rows a sum means nothing. */
  void refuseTotals(IdColumns id) {
    if (!freeOfTotals) {
      Totals.refuseAmong(this, id);
      freeOfTotals = true;
    }
  }

  /** Whether the encoding was neither given nor Unicode, which the bytes would prove. */
  boolean isEncodingGuessed() {
    return encodingGuessed;
  }

  public Path file() {
    return file;
  }

  public int line(int row) {
    return lines[row];
  }

  public DataException error(int row, String column, String problem) {
    return DataErrors.at(file, line(row), cells(column).name(), problem);
  }

  public String about(String column, String remark) {
    return file + ", column " + Text.quote(cells(column).name()) + ": " + remark;
  }

  Cells cells(String column) {
    Cells cells = columns.get(Text.columnKey(column));
    if (cells == null) {
      throw new DataException(file + " has no column " + Text.quote(column));
    }
    return cells;
  }
}
