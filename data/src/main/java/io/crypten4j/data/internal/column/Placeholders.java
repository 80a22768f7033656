package io.crypten4j.data.internal.column;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the numbers and dates that stand for "unknown", such as 999999 and 9999-12-31. */
final class Placeholders {
  private static final Pattern CUSTOMARY =
      Pattern.compile("-?(9{2,}|9{3,}\\.9+|9{2,}[78]|8{3,}|7{3,})|-[19]|99991231|19000101");

  /** Those to expect in new rows. Each costs a revealed model a comparison for every number. */
  private static final List<Double> COMMON =
      List.of(99.0, 999.0, 9999.0, 9999.99, 99999.0, 999999.0, -99.0, -999.0, -9999.0, -99999.0);

  private static final List<Double> COMMON_DATES = days("0001-01-01", "1900-01-01", "9999-12-31");
  private static final List<Double> ENDS_OF_CALENDARS =
      days("1753-01-01", "1899-12-30", "1899-12-31", "1970-01-01", "2099-12-31", "2999-12-31");
  private static final int YEAR = 366;

  /** Fewer ordinary values tell nothing of their range. */
  private static final int LEAST_VALUES = 5;

  /** In ranges of the other values: how far out a customary value stands, and any other. */
  private static final int GAP = 2;

  private static final int HUGE_GAP = 10;
  private static final int REPEATED = 3;

  /** How often each value stands, but for the candidates. */
  private final NavigableMap<Double, Integer> ordinary = new TreeMap<>();

  private final boolean dates;

  private Placeholders(boolean dates) {
    this.dates = dates;
  }

  /** Those among the values, and the common ones that would stand out if they came. */
  static List<Double> find(double[] values, boolean dates) {
    return new Placeholders(dates).among(values);
  }

  private List<Double> among(double[] values) {
    Arrays.stream(values)
        .filter(value -> !Double.isNaN(value))
        .forEach(value -> ordinary.merge(value + 0.0, 1, Integer::sum));
    Map<Double, Integer> customary = new HashMap<>(ordinary);
    customary.keySet().removeIf(value -> !isCustomary(value));
    ordinary.keySet().removeAll(customary.keySet());
    if (ordinary.size() < 2 || ordinary.values().stream().mapToInt(n -> n).sum() < LEAST_VALUES) {
      return List.of();
    }
    Set<Double> found = new TreeSet<>();
    // Two passes, since a lone value at one end hides one at the other.
    for (int pass = 0; pass < 2; pass++) {
      takeIfLone(ordinary.lastKey(), found);
      takeIfLone(ordinary.firstKey(), found);
    }
    customary.forEach(
        (value, count) -> {
          if (standsOut(value) || isOnlyNegative(value) || isSpike(value, count)) {
            found.add(value);
          }
        });
    (dates ? COMMON_DATES : COMMON).stream().filter(this::standsOut).forEach(found::add);
    return List.copyOf(found);
  }

  private boolean isCustomary(double value) {
    if (dates) {
      return COMMON_DATES.contains(Math.floor(value))
          || ENDS_OF_CALENDARS.contains(Math.floor(value));
    }
    boolean possible = value % 1 == 0 || Math.abs(value) > 999;
    return possible
        && CUSTOMARY
            .matcher(BigDecimal.valueOf(value).stripTrailingZeros().toPlainString())
            .matches();
  }

  private void takeIfLone(double value, Set<Double> found) {
    int count = Objects.requireNonNull(ordinary.remove(value));
    if (count >= REPEATED && ordinary.size() >= LEAST_VALUES && gap(value) > HUGE_GAP * range()) {
      found.add(value);
    } else {
      ordinary.put(value, count);
    }
  }

  private boolean standsOut(double value) {
    if (dates) {
      return gap(value) > Math.max(YEAR, range() / 4);
    }
    // -9 and -1 are ordinary beside small or negative numbers.
    return Math.abs(value) > 9 && gap(value) > GAP * range();
  }

  private boolean isOnlyNegative(double value) {
    return !dates && value < 0 && ordinary.firstKey() >= 0 && ordinary.lastKey() >= 10;
  }

  /** A long one within a long tail, which is far commoner than any amount but 0. */
  private boolean isSpike(double value, int count) {
    return Math.abs(value) >= 9999
        && ordinary.entrySet().stream()
            .allMatch(other -> other.getKey() == 0 || count >= REPEATED * other.getValue());
  }

  private double gap(double value) {
    return Math.max(ordinary.firstKey() - value, value - ordinary.lastKey());
  }

  private double range() {
    return ordinary.lastKey() - ordinary.firstKey();
  }

  private static List<Double> days(String... dates) {
    return Stream.of(dates).map(date -> (double) LocalDate.parse(date).toEpochDay()).toList();
  }
}
