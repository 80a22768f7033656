package io.crypten4j.data;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How the label becomes a model's target. It stays with those who hold the label.
 *
 * @param scale present for regression, which has no classes
 */
record Label(String column, @Nullable Scale scale, List<String> classes) {
  static final int MAX_CLASSES = 1000;
  static final int FEW_NUMBERS = 20;
  static final int MAX_CODES = 100;

  /** The square of an error must stay inside the range of fixed point. */
  private static final double MAX_DEVIATIONS = 5000;

  static Label fit(Table table, String column, int[] rows, Consumer<String> notes) {
    if (table.isNumeric(column)) {
      double[] values = numbers(table, column);
      if (!areClasses(values)) {
        Scale scale = Scale.fit(values, rows);
        if (!scale.isUsable()) {
          throw new DataException(
              table.about(column, "the label is constant in the training rows"));
        }
        notes.accept(
            table.about(column, "the label is a number with many values, so this is regression"));
        return new Label(column, scale, List.of());
      }
    }
    return fitClasses(table, column, notes);
  }

  /** The label's classes come from all rows, so that each held-out row has one. */
  private static Label fitClasses(Table table, String column, Consumer<String> notes) {
    List<String> names = names(table, column);
    Map<String, String> spellings = new TreeMap<>();
    names.forEach(name -> spellings.putIfAbsent(Text.category(name), name));
    int most = mostClasses(names.size());
    if (spellings.size() < 2 || spellings.size() > most) {
      throw new DataException(table.about(column, wrongCount(spellings.size(), most)));
    }
    String remark = doubts(table, names);
    if (!remark.isEmpty() || table.isNumeric(column)) {
      notes.accept(
          table.about(column, "the label is read as " + spellings.size() + " classes" + remark));
    }
    return new Label(column, null, List.copyOf(spellings.values()));
  }

  /** The end of a note, if spellings of these classes are merged, or one may be a slip. */
  static String doubts(Table table, List<String> names) {
    Map<String, Integer> counts = new HashMap<>();
    names.forEach(name -> counts.merge(Text.category(name), 1, Integer::sum));
    String remark = Text.mergedSpellings(names);
    for (int row = 0; row < names.size(); row++) {
      if (counts.getOrDefault(Text.category(names.get(row)), 0) == 1) {
        return remark
            + "; the class on line "
            + table.line(row)
            + " stands only once, so check its spelling";
      }
    }
    return remark;
  }

  static int mostClasses(int rows) {
    return Math.max(2, Math.min(MAX_CLASSES, rows / 2));
  }

  static String wrongCount(long classes, int most) {
    return "the label has "
        + Text.count(classes, "different value")
        + "; expected numbers, or 2 to "
        + most
        + " classes";
  }

  private static boolean areClasses(double[] values) {
    Map<Double, Long> counts =
        Arrays.stream(values).boxed().collect(Collectors.groupingBy(v -> v, Collectors.counting()));
    return areClasses(
        counts.keySet().stream().mapToDouble(v -> v).toArray(),
        values.length,
        () -> counts.values().stream().mapToLong(count -> count).toArray());
  }

  /**
   * A few repeated numbers are classes, and so are codes from 0 or 1 up that are all common.
   *
   * @param counts how often each value stands; asked for only if that decides
   */
  static boolean areClasses(double[] distinct, int rows, Supplier<long[]> counts) {
    if (distinct.length <= FEW_NUMBERS) {
      return distinct.length <= Math.max(2, rows / 4);
    }
    long common = Math.max(5, rows / distinct.length / 4);
    return distinct.length <= MAX_CODES
        && Arrays.stream(distinct).allMatch(value -> isCode(value, distinct.length))
        && Arrays.stream(counts.get()).allMatch(count -> count >= common);
  }

  static boolean isCode(double value, int highest) {
    return value % 1 == 0 && value >= 0 && value <= highest;
  }

  /** The number of a model's outputs. */
  int width() {
    return scale != null ? 1 : classes.size();
  }

  /** One row for each of the table's: the standardised number, or a 1 at the class. */
  PlainTensor encode(Table table) {
    Shape shape = Shape.of(table.rows(), width());
    if (scale != null) {
      double[] values = Arrays.stream(numbers(table, column)).map(scale::standardise).toArray();
      for (int row = 0; row < values.length; row++) {
        if (Math.abs(values[row]) > MAX_DEVIATIONS) {
          throw table.error(
              row,
              column,
              "the label is over 5000 standard deviations from the training rows' mean; correct or remove the row");
        }
      }
      return PlainTensor.of(values, shape);
    }
    List<String> keys = classes.stream().map(Text::category).toList();
    List<String> names = names(table, column);
    double[] oneHot = new double[shape.numel()];
    for (int row = 0; row < names.size(); row++) {
      int index = keys.indexOf(Text.category(names.get(row)));
      if (index < 0) {
        throw table.error(row, column, "the label is none of the classes that were fitted");
      }
      oneHot[row * keys.size() + index] = 1;
    }
    return PlainTensor.of(oneHot, shape);
  }

  /** Each row's class, with one spelling for 1 and 1.0. */
  static List<String> names(Table table, String column) {
    if (table.isNumeric(column)) {
      return Arrays.stream(numbers(table, column))
          .mapToObj(value -> BigDecimal.valueOf(value).stripTrailingZeros().toPlainString())
          .toList();
    }
    List<String> names = table.text(column);
    for (int row = 0; row < names.size(); row++) {
      if (Text.isMissing(names.get(row))) {
        throw missing(table, row, column);
      }
    }
    return names;
  }

  static double[] numbers(Table table, String column) {
    double[] values = table.numbers(column);
    for (int row = 0; row < values.length; row++) {
      if (Double.isNaN(values[row])) {
        throw missing(table, row, column);
      }
    }
    return values;
  }

  private static DataException missing(Table table, int row, String column) {
    return table.error(
        row, column, "the label is missing; fill it in, or remove the row at every owner");
  }

  @Override
  public String toString() {
    return "Label[" + column + "]";
  }
}
