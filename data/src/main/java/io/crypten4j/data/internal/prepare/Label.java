package io.crypten4j.data.internal.prepare;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.column.LabelShape;
import io.crypten4j.data.internal.column.NameHints;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.Text;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How the label becomes a model's target. It stays with those who hold the label.
 *
 * @param scale present for regression, which has no classes
 */
public record Label(String column, @Nullable Scale scale, List<String> classes) {
  static final int MAX_CLASSES = 1000;
  public static final int FEW_NUMBERS = 20;
  public static final int MAX_CODES = 100;

  /** A code is common if it has this many rows, and the mean number over {@link #RAREST_CODE}. */
  public static final int LEAST_OF_A_CODE = 5;

  public static final int RAREST_CODE = 4;

  /** The square of an error must stay inside the range of fixed point. */
  public static final int MAX_DEVIATIONS = 5000;

  public static final String REGRESSION =
      "the label is read as an amount, a count or a grade, so this is regression";
  public static final String OVERRIDE = "; --task overrides this guess";
  public static final String NOT_NUMBERS =
      "regression needs a label of numbers, but this one is text";

  static Label fit(CsvTable table, DatasetOptions options, PreprocessingRules rules, int[] rows) {
    String column = options.label();
    Consumer<String> notes = options.listener()::note;
    Optional<Boolean> chosen = options.columns().regression();
    boolean regression = chosen.orElseGet(() -> isAmount(table, column, rules));
    String how = chosen.isPresent() ? "" : OVERRIDE;
    if (!regression) {
      return fitClasses(table, column, options.hasExactLabels(rules), notes, how);
    }
    if (!table.isNumeric(column)) {
      throw new DataException(table.about(column, NOT_NUMBERS));
    }
    Scale scale = Scale.fit(numbers(table, column), rows);
    if (!scale.isUsable()) {
      throw new DataException(table.about(column, "the label is constant in the training rows"));
    }
    notes.accept(table.about(column, REGRESSION + how));
    return new Label(column, scale, List.of());
  }

  private static boolean isAmount(CsvTable table, String column, PreprocessingRules rules) {
    if (!table.isNumeric(column)) {
      return false;
    }
    double[] values = numbers(table, column);
    return !(areClasses(values) && (rules == PreprocessingRules.FIRST || areCodes(column, values)));
  }

  /** Whether a few repeated numbers name classes, and do not count or grade something. */
  private static boolean areCodes(String column, double[] values) {
    Map<Double, Long> counts = new TreeMap<>();
    Arrays.stream(values).forEach(value -> counts.merge(value, 1L, Long::sum));
    if (counts.size() <= 2 || NameHints.saysClasses(column)) {
      return true;
    }
    Tensor histogram = Tensor.ofLongs(counts.values().stream().mapToLong(n -> n).toArray());
    return !NameHints.saysAmount(column)
        && counts.keySet().stream().allMatch(value -> value % 1 == 0)
        && LabelShape.looksLikeCodes(histogram).plain().toBooleans()[0];
  }

  /** The label's classes come from all rows, so that each held-out row has one. */
  private static Label fitClasses(
      CsvTable table, String column, boolean exact, Consumer<String> notes, String how) {
    List<String> names = names(table, column);
    List<String> classes = ClassNames.distinct(names, exact);
    int most = mostClasses(names.size());
    if (classes.size() < 2 || classes.size() > most) {
      throw new DataException(table.about(column, wrongCount(classes.size(), most)));
    }
    boolean merged = classes.size() < ClassNames.distinct(names, true).size();
    String remark = (merged ? "; merged the ways to write yes and no" : "") + doubts(table, names);
    if (!remark.isEmpty() || table.isNumeric(column)) {
      String guess = table.isNumeric(column) && classes.size() > 2 ? how : "";
      notes.accept(
          table.about(
              column, "the label is read as " + classes.size() + " classes" + remark + guess));
    }
    return new Label(column, null, classes);
  }

  /** The end of a note, if spellings of these classes are merged, or one may be a slip. */
  public static String doubts(CsvTable table, List<String> names) {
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

  public static int mostClasses(int rows) {
    return Math.max(2, Math.min(MAX_CLASSES, rows / 2));
  }

  public static String wrongCount(long classes, int most) {
    return "the label has "
        + Text.count(classes, "different value")
        + "; expected numbers, or 2 to "
        + most
        + " classes";
  }

  /** A few repeated numbers may be classes, and so may codes from 0 or 1 up that are all common. */
  public static boolean areClasses(double[] values) {
    Map<Double, Long> counts =
        Arrays.stream(values).boxed().collect(Collectors.groupingBy(v -> v, Collectors.counting()));
    int distinct = counts.size();
    if (distinct <= FEW_NUMBERS) {
      return distinct <= mostFewNumbers(values.length);
    }
    long common = Math.max(LEAST_OF_A_CODE, values.length / distinct / RAREST_CODE);
    return distinct <= MAX_CODES
        && counts.entrySet().stream()
            .allMatch(code -> isCode(code.getKey(), distinct) && code.getValue() >= common);
  }

  /** Up to how many different numbers are classes, whatever they are. */
  public static int mostFewNumbers(int rows) {
    return Math.min(FEW_NUMBERS, Math.max(2, rows / 4));
  }

  public static boolean isCode(double value, int highest) {
    return value % 1 == 0 && value >= 0 && value <= highest;
  }

  /** The number of a model's outputs. */
  public int width() {
    return scale != null ? 1 : classes.size();
  }

  /** One row for each of the table's: the standardised number, or a 1 at the class. */
  public PlainTensor encode(CsvTable table) {
    Shape shape = Shape.of(table.rows(), width());
    if (scale != null) {
      double[] values = Arrays.stream(numbers(table, column)).map(scale::standardise).toArray();
      for (int row = 0; row < values.length; row++) {
        if (Math.abs(values[row]) > MAX_DEVIATIONS) {
          throw tooFar(table, row, column);
        }
      }
      return PlainTensor.of(values, shape);
    }
    int[] indices = ClassNames.indices(classes, names(table, column));
    double[] oneHot = new double[shape.numel()];
    for (int row = 0; row < indices.length; row++) {
      if (indices[row] < 0) {
        throw table.error(row, column, "the label is none of the classes that were fitted");
      }
      oneHot[row * classes.size() + indices[row]] = 1;
    }
    return PlainTensor.of(oneHot, shape);
  }

  /** In the label's own units, from a sum of standardised squares. */
  public double rmse(double squares, int rows) {
    return Math.sqrt(Math.max(0, squares) / rows) * Objects.requireNonNull(scale).deviation();
  }

  public static DataException tooFar(CsvTable table, int row, String column) {
    return table.error(
        row,
        column,
        "the label is over 5000 standard deviations from the training rows' mean; correct or remove the row");
  }

  /** Each row's class, with one spelling for 1 and 1.0. */
  public static List<String> names(CsvTable table, String column) {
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

  public static double[] numbers(CsvTable table, String column) {
    double[] values = table.numbers(column);
    for (int row = 0; row < values.length; row++) {
      if (Double.isNaN(values[row])) {
        throw missing(table, row, column);
      }
    }
    return values;
  }

  private static DataException missing(CsvTable table, int row, String column) {
    return table.error(
        row, column, "the label is missing; fill it in, or remove the row at every owner");
  }

  @Override
  public String toString() {
    return "Label[" + column + "]";
  }
}
