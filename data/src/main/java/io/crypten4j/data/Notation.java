package io.crypten4j.data;

import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The two ways to write a number: 1,234.5 and 1.234,5. */
enum Notation {
  POINT('.', ','),
  COMMA(',', '.');

  private static final Pattern UNIT = Pattern.compile("^([+-]?)\\p{Sc} ?| ?[\\p{Sc}%]$");
  private static final Pattern BRACKETED = Pattern.compile("(\\p{Sc}? ?)\\((.+)\\)( ?[\\p{Sc}%]?)");

  /** Only after decimals: 2- may be a grade, and 20.- is a round price. */
  private static final Pattern TRAILING_MINUS = Pattern.compile(".*[.,]\\d+-");

  private static final int LONGEST = 400;
  private static final Pattern NOT_UNIT = Pattern.compile("[^\\p{Sc}%]");

  private final char decimalMark;
  private final Pattern number;
  private final Pattern thousandsMarks;

  Notation(char decimalMark, char thousandsMark) {
    this.decimalMark = decimalMark;
    String marks = "[" + thousandsMark + " '\u2019]";
    String western = "[1-9]\\d{0,2}(" + marks + ")\\d{3}(?:\\1\\d{3}){0,8}";
    String indian = thousandsMark == ',' ? "|[1-9]\\d?(?:,\\d\\d){1,8},\\d{3}" : "";
    String fraction = "[" + decimalMark + "]";
    this.number =
        Pattern.compile(
            "[+-]?(?:(?:\\d+(?:"
                + fraction
                + "\\d*)?|"
                + fraction
                + "\\d+)(?:[eE][+-]?\\d+)?|(?:"
                + western
                + indian
                + ")(?:"
                + fraction
                + "\\d*)?)");
    this.thousandsMarks = Pattern.compile(marks);
  }

  /** The cell's value, or NaN if it is no number in this notation. */
  double parse(String cell) {
    String plain = plain(cell);
    return plain.isEmpty() ? Double.NaN : Double.parseDouble(plain);
  }

  /** The number as Java writes it, or nothing if the cell is no number in this notation. */
  String plain(String cell) {
    if (cell.length() > LONGEST) {
      return "";
    }
    if (isSimple(cell)) {
      return cell.replace(decimalMark, '.');
    }
    String bare = UNIT.matcher(signed(narrow(cell).replace('\u2212', '-'))).replaceFirst("$1");
    return number.matcher(bare).matches()
        ? thousandsMarks.matcher(bare).replaceAll("").replace(decimalMark, '.')
        : "";
  }

  /** Accountants put a negative amount in brackets, or its minus at the end. */
  private static String signed(String cell) {
    if (TRAILING_MINUS.matcher(cell).matches()) {
      return "-" + cell.substring(0, cell.length() - 1);
    }
    Matcher bracketed = BRACKETED.matcher(cell);
    return bracketed.matches()
        ? "-" + bracketed.group(1) + bracketed.group(2) + bracketed.group(3)
        : cell;
  }

  boolean reads(String cell) {
    return !plain(cell).isEmpty();
  }

  /** The currency or percent sign of a number, or nothing. */
  static String unit(String cell) {
    boolean bare = cell.chars().allMatch(c -> c < 128 && c != '$' && c != '%');
    return bare ? "" : NOT_UNIT.matcher(cell).replaceAll("");
  }

  /** Full-width digits become plain ones. Superscripts and fractions stay, and so are no number. */
  private static String narrow(String cell) {
    boolean fullWidth = cell.chars().allMatch(c -> c < 128 || c >= 0xFF00);
    return fullWidth ? Normalizer.normalize(cell, Normalizer.Form.NFKC) : cell;
  }

  /** Nearly all cells are digits with one mark, which need no pattern. */
  private boolean isSimple(String cell) {
    int digits = 0;
    int marks = 0;
    for (int i = cell.startsWith("-") ? 1 : 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == decimalMark) {
        marks++;
      } else if (c >= '0' && c <= '9') {
        digits++;
      } else {
        return false;
      }
    }
    return digits > 0 && marks <= 1;
  }
}
