package io.crypten4j.data.internal.formats;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a workbook's number format makes of a number. Its rounding and decoration do not count. */
record NumberStyle(Meaning meaning, int leastDigits) {
  enum Meaning {
    NUMBER,
    PERCENTAGE,
    DATE,
    TIME
  }

  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|standard");
  private static final Pattern WHOLE = Pattern.compile("-?\\d+");
  private static final double MILLIS_A_DAY = 86_400_000;

  /** 1 January 10000, which no workbook shows. */
  private static final double END_OF_DATES = 2_958_466;

  /** Excel counts a 29 February 1900. */
  private static final double AFTER_FALSE_LEAP_DAY = 61;

  /** The built-in formats of ECMA-376 have a number, and often no code. */
  static NumberStyle of(int id, @Nullable String code) {
    if (code == null || code.isEmpty()) {
      return new NumberStyle(builtIn(id), 0);
    }
    String bare = DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("");
    // Beside digits, letters are a unit that its writer did not quote, as in 0.00 USD.
    boolean hasDigits = bare.replaceAll("s[.,]0+", "s").matches(".*[0#?].*");
    if (!hasDigits && (bare.matches(".*[dy].*") || bare.matches("[^hs]*m[^hs]*"))) {
      return new NumberStyle(Meaning.DATE, 0);
    }
    if (!hasDigits && bare.matches(".*[hs].*")) {
      return new NumberStyle(Meaning.TIME, 0);
    }
    return new NumberStyle(
        bare.contains("%") ? Meaning.PERCENTAGE : Meaning.NUMBER,
        bare.matches("0+") ? bare.length() : 0);
  }

  private static Meaning builtIn(int id) {
    return switch (id) {
      case 9, 10 -> Meaning.PERCENTAGE;
      case 14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58 -> Meaning.DATE;
      case 18, 19, 20, 21, 32, 33, 45, 46, 47 -> Meaning.TIME;
      default -> Meaning.NUMBER;
    };
  }

  /** For a number as the file stores it. */
  String text(String stored, boolean countsFrom1904) {
    double value = Double.parseDouble(stored);
    boolean inCalendar = value >= 0 && value < END_OF_DATES;
    Duration since = Duration.ofMillis(Math.round(value * MILLIS_A_DAY));
    if (meaning == Meaning.DATE && inCalendar) {
      LocalDateTime zero =
          countsFrom1904
              ? LocalDateTime.of(1904, 1, 1, 0, 0)
              : LocalDateTime.of(1899, 12, value < AFTER_FALSE_LEAP_DAY ? 31 : 30, 0, 0);
      return CellText.date(zero.plus(since));
    }
    if (meaning == Meaning.TIME && inCalendar) {
      return String.format(
          Locale.ROOT,
          "%02d:%02d:%02d",
          since.toHours(),
          since.toMinutesPart(),
          since.toSecondsPart());
    }
    if (meaning == Meaning.PERCENTAGE) {
      return CellText.plain(BigDecimal.valueOf(value).movePointRight(2)) + "%";
    }
    // A long id may have more digits than a double.
    return WHOLE.matcher(stored).matches()
        ? "0".repeat(value < 0 ? 0 : Math.max(0, leastDigits - stored.length())) + stored
        : CellText.number(value);
  }
}
