package io.crypten4j.data.internal.formats;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Writes typed values as a CSV file would have them. */
final class CellText {
  private static final double LARGEST_EXACT = 0x1p53;

  private CellText() {}

  /** A float that may have lost an id's last digits keeps its exponent, which gives that away. */
  static String number(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "" : "inf";
    }
    return Math.abs(value) < LARGEST_EXACT
        ? plain(BigDecimal.valueOf(value))
        : String.format(Locale.ROOT, "%.16E", value);
  }

  static String plain(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }

  static String date(LocalDateTime moment) {
    LocalTime time = moment.toLocalTime();
    return moment.toLocalDate()
        + (time.equals(LocalTime.MIDNIGHT)
            ? ""
            : " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time));
  }
}
