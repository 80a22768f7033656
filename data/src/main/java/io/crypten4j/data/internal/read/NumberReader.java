package io.crypten4j.data.internal.read;

import io.crypten4j.data.internal.text.Text;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides which of a table's columns hold numbers, and in which notation. */
final class NumberReader {
  private static final double LARGEST = 1e100;
  private static final int FEW_VALUES = 12;

  private final CsvTable table;
  private final char separator;
  private final List<Cells> columns;

  /** Volatile, since the parties of a local session may share one table. */
  private volatile @Nullable Set<Notation> provenInFile;

  NumberReader(CsvTable table, char separator, List<Cells> columns) {
    this.table = table;
    this.separator = separator;
    this.columns = columns;
  }

  /** Whether the column is meant as numbers, although {@link #read} may still refuse a cell. */
  boolean isNumeric(Cells cells) {
    int numbers = 0;
    int words = 0;
    Map<String, Integer> counts = new HashMap<>();
    for (int row = 0; row < cells.size(); row++) {
      String cell = cells.get(row);
      if (!Text.isMissingNumber(cell)) {
        boolean number = isNumber(cell);
        numbers += number ? 1 : 0;
        words += number ? 0 : 1;
        if (counts.size() <= FEW_VALUES) {
          counts.merge(cell, 1, Integer::sum);
        }
      }
    }
    // Levels such as 0, 1, 2 and 3+ are categories. A word that stands once is more likely a slip.
    boolean levels =
        words > 0
            && counts.size() <= FEW_VALUES
            && counts.entrySet().stream()
                .allMatch(entry -> entry.getValue() > 1 || isNumber(entry.getKey()));
    return numbers > 0 && !levels && numbers * 4L >= words;
  }

  /** The column's values, with NaN for a missing one. */
  double[] read(Cells cells) {
    return read(cells, notation(cells));
  }

  void forEachDecimal(Cells cells, ObjIntConsumer<BigDecimal> action) {
    Notation notation = notation(cells);
    double[] checked = read(cells, notation);
    for (int row = 0; row < checked.length; row++) {
      if (!Double.isNaN(checked[row])) {
        action.accept(decimal(cells, row, notation), row);
      }
    }
  }

  private BigDecimal decimal(Cells cells, int row, Notation notation) {
    try {
      BigDecimal value = new BigDecimal(notation.plain(cells.get(row)));
      return value.signum() == 0 ? BigDecimal.ZERO : value;
    } catch (NumberFormatException e) {
      throw table.error(row, cells.name(), "the number's exponent has too many digits");
    }
  }

  private double[] read(Cells cells, Notation notation) {
    double[] values = new double[cells.size()];
    int firstRow = -1;
    String unit = "";
    BitSet percentages = new BitSet();
    for (int row = 0; row < values.length; row++) {
      String cell = cells.get(row);
      if (Text.isMissingNumber(cell)) {
        values[row] = Double.NaN;
        continue;
      }
      values[row] = notation.parse(cell);
      if (Double.isNaN(values[row])) {
        throw table.error(row, cells.name(), whyUnreadable(cell));
      }
      if (Math.abs(values[row]) > LARGEST) {
        throw table.error(row, cells.name(), "the number is too large; the limit is 1e100");
      }
      String sign = Notation.unit(cell);
      percentages.set(row, Notation.isPercent(sign));
      String currency = percentages.get(row) ? "" : sign;
      if (firstRow < 0) {
        firstRow = row;
        unit = currency;
      } else if (!unit.equals(currency)) {
        throw table.error(
            row,
            cells.name(),
            "the currency or percent sign differs from line "
                + table.line(firstRow)
                + "; use one unit in a column");
      }
    }
    if (!percentages.isEmpty()) {
      requireFractions(cells, values, percentages);
    }
    return values;
  }

  /** Refuses bare numbers among percentages, unless they are clearly fractions. */
  private void requireFractions(Cells cells, double[] values, BitSet percentages) {
    int[] bare =
        IntStream.range(0, values.length)
            .filter(row -> !percentages.get(row) && !Double.isNaN(values[row]))
            .toArray();
    Unit percent = Unit.of("%", percentages.stream().mapToDouble(row -> values[row]));
    Unit fractions = Unit.of("", Arrays.stream(bare).mapToDouble(row -> values[row]));
    for (int row : percent.takesAsFractions(fractions) ? new int[0] : bare) {
      if (Math.abs(values[row]) == fractions.largest()) {
        throw table.error(
            row,
            cells.name(),
            "the number has no percent sign, unlike line "
                + table.line(percentages.nextSetBit(0))
                + ", and may be a fraction or a percentage; use one form in a column");
      }
    }
  }

  /** The column's own cells decide, then the other columns, then the separator. */
  private Notation notation(Cells cells) {
    Notation proven = cells.hasDecimalPoint() ? Notation.POINT : proven(cells);
    if (proven != null) {
      return proven;
    }
    for (int row = 0; row < cells.size(); row++) {
      String cell = cells.get(row);
      boolean marked = cell.contains(".") || cell.contains(",");
      if (!marked || Double.compare(Notation.POINT.parse(cell), Notation.COMMA.parse(cell)) == 0) {
        continue;
      }
      if (separator == ','
          && !cell.contains(",")
          && !provenInFile().equals(EnumSet.of(Notation.COMMA))) {
        return Notation.POINT;
      }
      if (provenInFile().size() == 1) {
        return provenInFile().iterator().next();
      }
      throw table.error(
          row,
          cells.name(),
          "the mark before the last three digits may be a decimal or a thousands mark;"
              + " remove thousands marks, or write one number with four decimals");
    }
    return Notation.POINT;
  }

  private Set<Notation> provenInFile() {
    if (provenInFile == null) {
      Set<Notation> found = EnumSet.noneOf(Notation.class);
      for (Cells cells : columns) {
        Notation proven = proven(cells);
        if (proven != null && !cells.hasDecimalPoint() && isNumeric(cells)) {
          found.add(proven);
        }
      }
      provenInFile = found;
    }
    return provenInFile;
  }

  /** The notation of the first cell that only one of them can read. */
  private static @Nullable Notation proven(Cells cells) {
    for (int row = 0; row < cells.size(); row++) {
      String cell = cells.get(row);
      boolean point = Notation.POINT.reads(cell);
      if (point != Notation.COMMA.reads(cell)) {
        return point ? Notation.POINT : Notation.COMMA;
      }
    }
    return null;
  }

  private static String whyUnreadable(String cell) {
    if (isNumber(cell)) {
      return "the column mixes decimal points and decimal commas; use one of them";
    }
    return Text.isSpreadsheetError(cell)
        ? "the cell holds a spreadsheet's error; correct its formula, or leave it empty"
        : "the cell is not a number, but others in the column are; correct it, or leave it empty";
  }

  static boolean isNumber(String cell) {
    return Notation.POINT.reads(cell) || Notation.COMMA.reads(cell);
  }
}
