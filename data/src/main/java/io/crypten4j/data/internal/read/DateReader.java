package io.crypten4j.data.internal.read;

import io.crypten4j.data.internal.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Decides which of a file's columns hold dates, and in which format. */
final class DateReader {
  private static final int SAMPLE = 200;
  private static final double LEAST_SHARE = 0.9;
  private static final int SHORTEST = 6;

  /** A column in one format, with NaN for what is missing or does not fit it. */
  static final class Reading {
    private final DateOrder order;
    private final double[] days;
    private final int[] misfits;

    private Reading(DateOrder order, double[] days, int[] misfits) {
      this.order = order;
      this.days = days;
      this.misfits = misfits;
    }

    private static Reading of(Cells cells, DateFormat format) {
      double[] days = new double[cells.size()];
      Arrays.setAll(days, row -> format.days(cells.get(row)));
      int[] misfits =
          IntStream.range(0, days.length)
              .filter(row -> Double.isNaN(days[row]) && !isMissing(cells.get(row)))
              .toArray();
      return new Reading(format.order(), days, misfits);
    }

    DateOrder order() {
      return order;
    }

    double[] days() {
      return days;
    }
  }

  private final CsvTable table;

  /** Concurrent, since the parties of a local session may share one table. */
  private final Map<Cells, List<Reading>> readings = new ConcurrentHashMap<>();

  DateReader(CsvTable table) {
    this.table = table;
  }

  boolean isDate(String column) {
    List<String> sample = sample(table.cells(column));
    long dates = sample.stream().filter(DateReader::isDateInAnyFormat).count();
    return dates > 0 && dates >= LEAST_SHARE * sample.size();
  }

  /** The column's own cells decide the order, then the caller, then the other columns. */
  Reading read(String column, DateOrder ifOpen) {
    List<Reading> best = bestReadings(column);
    Reading first = best.get(0);
    if (first.misfits.length > 0) {
      int row = first.misfits[0];
      throw table.error(row, column, whyUnreadable(table.cells(column).get(row)));
    }
    if (best.size() == 1) {
      return first;
    }
    DateOrder order = ifOpen == DateOrder.UNKNOWN ? provenInFile() : ifOpen;
    for (Reading reading : best) {
      if (reading.order == order) {
        return reading;
      }
    }
    int row = Arrays.mismatch(first.days, best.get(1).days);
    if (row < 0) {
      return new Reading(DateOrder.UNKNOWN, first.days, first.misfits);
    }
    throw table.error(
        row,
        column,
        "the day and the month cannot be told apart, since neither is ever above 12;"
            + " write the dates with the year first, as in 2020-12-31");
  }

  /** Those with the fewest misfits. There are two if day and month can change places. */
  private List<Reading> bestReadings(String column) {
    return readings.computeIfAbsent(
        table.cells(column),
        cells -> {
          List<String> sample = sample(cells);
          List<Reading> all = new ArrayList<>();
          for (DateFormat format : DateFormat.ALL) {
            if (sample.stream().anyMatch(cell -> !Double.isNaN(format.days(cell)))) {
              all.add(Reading.of(cells, format));
            }
          }
          all.sort(Comparator.comparingInt(reading -> reading.misfits.length));
          return all.isEmpty()
              ? List.of(Reading.of(cells, DateFormat.ALL.get(0)))
              : all.stream().filter(r -> r.misfits.length == all.get(0).misfits.length).toList();
        });
  }

  private DateOrder provenInFile() {
    List<DateOrder> proven =
        table.columns().stream()
            .filter(this::isDate)
            .map(this::bestReadings)
            .filter(best -> best.size() == 1 && best.get(0).order != DateOrder.UNKNOWN)
            .map(best -> best.get(0).order)
            .distinct()
            .toList();
    return proven.size() == 1 ? proven.get(0) : DateOrder.UNKNOWN;
  }

  /** Cells that are not missing, from all over the column. */
  private static List<String> sample(Cells cells) {
    int[] filled =
        IntStream.range(0, cells.size()).filter(row -> !isMissing(cells.get(row))).toArray();
    int size = Math.min(SAMPLE, filled.length);
    return IntStream.range(0, size)
        .mapToObj(i -> cells.get(filled[(int) ((long) i * filled.length / size)]))
        .toList();
  }

  private static String whyUnreadable(String cell) {
    return isDateInAnyFormat(cell)
        ? "the date is written in another format or order than others in the column; use one format"
        : "the cell is not a date, or that day does not exist; correct it, or leave it empty";
  }

  private static boolean isDateInAnyFormat(String cell) {
    return cell.length() >= SHORTEST
        && cell.chars().anyMatch(Character::isDigit)
        && !NumberReader.isNumber(cell)
        && DateFormat.ALL.stream().anyMatch(format -> !Double.isNaN(format.days(cell)));
  }

  /** With the marks of pandas and of MySQL. */
  private static boolean isMissing(String cell) {
    return Text.isMissingNumber(cell) || cell.equals("NaT") || cell.startsWith("0000-00-00");
  }
}
