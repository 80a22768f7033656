package io.crypten4j.data.internal.read;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.EPOCH_DAY;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_DAY;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.OFFSET_SECONDS;
import static java.time.temporal.ChronoField.YEAR;

import java.text.Format;
import java.text.ParsePosition;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** One way to write a date, with or without a time of day. */
final class DateFormat {
  private static final int FIRST_SHORT_YEAR = 1940;
  private static final int LONGEST = 48;
  private static final double SECONDS_A_DAY = 86_400;

  /** Codes such as 4711-03 are no months. */
  private static final int FIRST_YEAR_OF_MONTHS = 1800;

  private static final int LAST_YEAR_OF_MONTHS = 2200;
  private static final String GAP = "[.][,][ ][-][/]";
  private static final DateTimeFormatter NAMED_MONTH =
      new DateTimeFormatterBuilder()
          .appendOptional(monthNames(Integer.MAX_VALUE))
          .appendOptional(monthNames(4))
          .appendOptional(monthNames(3))
          .toFormatter(Locale.ROOT);
  private static final DateTimeFormatter ANY_YEAR =
      new DateTimeFormatterBuilder()
          .optionalStart()
          .appendValue(YEAR, 4)
          .optionalEnd()
          .optionalStart()
          .appendValueReduced(YEAR, 2, 2, FIRST_SHORT_YEAR)
          .toFormatter(Locale.ROOT);
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .appendPattern("[,][ ]['T'][:]")
          .optionalStart()
          .append(clock("h"))
          .appendPattern("[ ]")
          .appendText(AMPM_OF_DAY, Map.of(0L, "AM", 1L, "PM"))
          .optionalEnd()
          .appendOptional(clock("H"))
          .appendPattern("[ ][XXX][X][ ]['UTC']['GMT']")
          .toFormatter(Locale.ROOT);

  static final List<DateFormat> ALL =
      List.of(
          days(DateOrder.UNKNOWN, pattern("uuuu-M-d")),
          days(DateOrder.UNKNOWN, pattern("uuuu/M/d")),
          days(DateOrder.UNKNOWN, pattern("uuuu.[ ]M.[ ]d[.]")),
          days(DateOrder.UNKNOWN, pattern("uuuu年M月d日")),
          days(DateOrder.DAY_FIRST, pattern("d.[ ]M.[ ]").append(ANY_YEAR)),
          days(DateOrder.DAY_FIRST, pattern("d/M/").append(ANY_YEAR)),
          days(DateOrder.MONTH_FIRST, pattern("M/d/").append(ANY_YEAR)),
          days(DateOrder.DAY_FIRST, pattern("d-M-uuuu")),
          days(DateOrder.MONTH_FIRST, pattern("M-d-uuuu")),
          days(DateOrder.UNKNOWN, named("d" + GAP, GAP).append(ANY_YEAR)),
          days(DateOrder.UNKNOWN, named("", GAP + "d" + GAP).appendValue(YEAR, 4)),
          days(DateOrder.UNKNOWN, named("uuuu" + GAP, GAP + "d")),
          months(pattern("uuuu-MM")),
          months(pattern("uuuu/MM")),
          months(pattern("M/uuuu")),
          months(pattern("MM-uuuu")),
          months(named("", GAP).appendValue(YEAR, 4)),
          months(named("uuuu" + GAP, "")));

  private final DateOrder order;
  private final boolean monthsOnly;

  /** Unlike its formatter, this tells of a misfit without an exception. */
  private final Format format;

  private DateFormat(DateOrder order, boolean monthsOnly, DateTimeFormatterBuilder builder) {
    this.order = order;
    this.monthsOnly = monthsOnly;
    this.format =
        builder.toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT).toFormat();
  }

  DateOrder order() {
    return order;
  }

  /** Days since 1970-01-01, in UTC if the cell has an offset; NaN if it is not written so. */
  double days(String cell) {
    ParsePosition position = new ParsePosition(0);
    if (cell.length() > LONGEST
        || !(format.parseObject(cell, position) instanceof TemporalAccessor date)
        || position.getIndex() < cell.length()
        || !date.isSupported(EPOCH_DAY)) {
      return Double.NaN;
    }
    if (monthsOnly
        && (date.get(YEAR) < FIRST_YEAR_OF_MONTHS || date.get(YEAR) > LAST_YEAR_OF_MONTHS)) {
      return Double.NaN;
    }
    double seconds = date.isSupported(NANO_OF_DAY) ? date.getLong(NANO_OF_DAY) / 1e9 : 0;
    int offset = date.isSupported(OFFSET_SECONDS) ? date.get(OFFSET_SECONDS) : 0;
    return date.getLong(EPOCH_DAY) + (seconds - offset) / SECONDS_A_DAY;
  }

  private static DateFormat days(DateOrder order, DateTimeFormatterBuilder date) {
    return new DateFormat(order, false, date.appendOptional(TIME));
  }

  private static DateFormat months(DateTimeFormatterBuilder month) {
    return new DateFormat(DateOrder.UNKNOWN, true, month.parseDefaulting(DAY_OF_MONTH, 1));
  }

  private static DateTimeFormatterBuilder pattern(String pattern) {
    return new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
  }

  private static DateTimeFormatterBuilder named(String beforeMonth, String afterMonth) {
    return pattern(beforeMonth).append(NAMED_MONTH).appendPattern(afterMonth);
  }

  private static DateTimeFormatter clock(String hour) {
    return pattern(hour + ":mm[:ss]")
        .optionalStart()
        .appendFraction(NANO_OF_SECOND, 1, 9, true)
        .toFormatter(Locale.ROOT);
  }

  private static DateTimeFormatter monthNames(int letters) {
    Map<Long, String> names =
        Arrays.stream(Month.values())
            .collect(
                Collectors.toMap(
                    month -> (long) month.getValue(),
                    month -> month.name().substring(0, Math.min(letters, month.name().length()))));
    return new DateTimeFormatterBuilder().appendText(MONTH_OF_YEAR, names).toFormatter(Locale.ROOT);
  }
}
