package io.crypten4j.data.internal.column;

import io.crypten4j.data.internal.text.Text;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers that name something, as postcodes do. */
public final class Codes {
  private static final Pattern NUMBER = Pattern.compile("'?([+-]?\\d{1,40}(?:[.,]\\d{1,40})?)");
  private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}(?:[,' ]\\d{3}){1,6}");
  private static final Pattern WHOLE = Pattern.compile("\\d{1,18}");
  private static final Pattern PADDED = Pattern.compile("0\\d{2,}");

  /** Fewer cells show no pattern, and the kind would tell of single ones. */
  private static final int LEAST_CELLS = 40;

  private static final int ROWS_A_CODE = 5;
  private static final int SPARSENESS = 5;

  /** A model has no inputs for more, so beyond it the number is of use too. */
  private static final int MOST_CODES = 100;

  private Codes() {}

  /** What identifies a code: 01234, 1234 and 1234.0 are one. It is empty for a missing cell. */
  public static String key(String cell) {
    if (Text.isMissingNumber(cell)) {
      return "";
    }
    Matcher number =
        NUMBER.matcher(GROUPED.matcher(cell).matches() ? cell.replaceAll("\\D", "") : cell);
    return number.matches()
        ? new BigDecimal(number.group(1).replace(',', '.')).stripTrailingZeros().toPlainString()
        : Text.category(cell);
  }

  /** For a column whose cells are mostly numbers. */
  static ColumnKind kindOfNumbers(String column, List<String> cells) {
    boolean named = NameHints.saysCodes(column);
    Set<Long> codes = new HashSet<>();
    int filled = 0;
    int padded = 0;
    for (String cell : cells) {
      String key = key(cell);
      if (key.isEmpty()) {
        continue;
      }
      if (!WHOLE.matcher(key).matches()) {
        boolean mixed = named && cells.stream().anyMatch(Codes::isNoNumber);
        return mixed ? ColumnKind.CODES : ColumnKind.NUMBERS;
      }
      codes.add(Long.valueOf(key));
      filled++;
      padded += PADDED.matcher(cell).matches() ? 1 : 0;
    }
    boolean repeated = filled >= LEAST_CELLS && filled >= ROWS_A_CODE * codes.size();
    if (named) {
      return repeated && codes.size() <= MOST_CODES
          ? ColumnKind.CODES
          : ColumnKind.NUMBERS_OR_CODES;
    }
    boolean likely =
        padded >= ROWS_A_CODE || NameHints.suggestsCodes(column) || areScattered(codes);
    return repeated && codes.size() > 2 && likely
        ? ColumnKind.NUMBERS_OR_CODES
        : ColumnKind.NUMBERS;
  }

  private static boolean isNoNumber(String cell) {
    return !Text.isMissingNumber(cell) && !NUMBER.matcher(cell).matches();
  }

  /** Of one width, or one less for a lost zero; sparse in their range; not years or prices. */
  private static boolean areScattered(Set<Long> codes) {
    LongSummaryStatistics range = codes.stream().mapToLong(code -> code).summaryStatistics();
    double shortest = Math.pow(10, Long.toString(range.getMax()).length() - 1);
    long full = codes.stream().filter(code -> code >= shortest).count();
    long round = codes.stream().filter(code -> code % 5 == 0 || code % 10 == 9).count();
    boolean years = range.getMin() >= 1800 && range.getMax() <= 2100;
    return shortest >= 100
        && 4 * full >= 3L * codes.size()
        && 4 * round < 3L * codes.size()
        && range.getMax() - range.getMin() >= (long) SPARSENESS * codes.size()
        && !years;
  }
}
