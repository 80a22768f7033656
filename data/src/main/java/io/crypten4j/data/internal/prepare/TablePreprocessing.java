package io.crypten4j.data.internal.prepare;

import static io.crypten4j.data.internal.prepare.PreprocessingFile.hasNoGaps;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.JsonFile;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How one owner's columns become a model's inputs, and its label, if it has it, the target. It
 * holds means, category names and class names, and so is as private as the table.
 */
public final class TablePreprocessing {
  static final long MAX_VALUES = 100_000_000;
  private static final String FORMAT = "crypten4j-preprocessing";
  private static final int VERSION = 3;
  private static final int MAX_NAMED = 8;

  private record Stored(
      String format,
      int version,
      @Nullable String salt,
      int rules,
      List<Feature> features,
      double damping,
      @Nullable Label label) {}

  private final PreprocessingRules rules;
  private final List<Feature> features;
  private final double damping;
  private final @Nullable Label label;

  private TablePreprocessing(
      PreprocessingRules rules, List<Feature> features, double damping, @Nullable Label label) {
    this.rules = rules;
    this.features = List.copyOf(features);
    this.damping = damping;
    this.label = label;
  }

  /**
   * Fits every column but the id's and the ignored ones. Numbers are standardised and text becomes
   * categories.
   *
   * @param options name the id, and the label's column, which the table need not have
   * @param trainingRows the rows that means, deviations and categories are taken from
   */
  public static TablePreprocessing fit(
      CsvTable whole, DatasetOptions options, PreprocessingRules rules, int[] trainingRows) {
    CsvTable table = rules.view(whole);
    Consumer<String> notes = options.listener()::note;
    List<Feature> features = new ArrayList<>();
    for (String column : table.columns()) {
      if (options.isInput(column)) {
        features.addAll(
            new FeatureFit(table, column, trainingRows, notes).features(options.columns(), rules));
      }
    }
    Label label =
        table.has(options.label()) ? Label.fit(table, options, rules, trainingRows) : null;
    TablePreprocessing undamped = new TablePreprocessing(rules, features, 1, label);
    if (features.isEmpty() || !options.isDamped(rules)) {
      return undamped;
    }
    long[] sample = Arrays.stream(Damping.sample(trainingRows)).asLongStream().toArray();
    Tensor rows = Tensor.of(undamped.features(table)).indexSelect(0, Tensor.ofLongs(sample));
    return new TablePreprocessing(
        rules, features, Damping.factor(Damping.largestVariance(rows)).item(), label);
  }

  /** Reads a file made by {@link #write}. Owners who pool their rows have none. */
  public static TablePreprocessing read(Path file) {
    Stored stored = PreprocessingFile.read(file, FORMAT, VERSION, Stored.class);
    if (!isWhole(stored)) {
      throw PreprocessingFile.damaged(file);
    }
    return new TablePreprocessing(
        PreprocessingRules.numbered(stored.rules()),
        stored.features(),
        stored.damping(),
        stored.label());
  }

  /** Writes it as JSON, replacing any earlier file in one step. */
  public void write(Path file) {
    String salt = PreprocessingFile.salt();
    JsonFile.write(
        file, new Stored(FORMAT, VERSION, salt, rules.number(), features, damping, label));
  }

  /** The number of inputs that this owner gives the model. */
  public int width() {
    return features.stream().mapToInt(Feature::width).sum();
  }

  /** The inputs for every row of a table with the fitted columns, in any order. */
  public PlainTensor features(CsvTable table) {
    requireColumns(table, features.stream().map(Feature::column).toList());
    return PlainTensor.of(encode(rules.view(table)), Shape.of(table.rows(), width()));
  }

  public static void requireColumns(CsvTable table, List<String> columns) {
    List<String> missing =
        columns.stream().distinct().filter(column -> !table.has(column)).map(Text::quote).toList();
    if (!missing.isEmpty()) {
      throw new DataException(
          table.file()
              + " lacks "
              + Text.count(missing.size(), "column")
              + " that the model was trained on: "
              + String.join(", ", missing.subList(0, Math.min(missing.size(), MAX_NAMED)))
              + (missing.size() > MAX_NAMED ? ", ..." : ""));
    }
  }

  /** The target for every row: a standardised number, or a 1 in the column of its class. */
  public PlainTensor targets(CsvTable table) {
    Label fitted = label();
    checkSize(table.file().toString(), table.rows(), fitted.width());
    return fitted.encode(rules.view(table));
  }

  /** The classes in the order of the model's outputs. Empty for regression and at other owners. */
  public List<String> classes() {
    return label == null ? List.of() : List.copyOf(label.classes());
  }

  @Override
  public String toString() {
    return "Preprocessing[" + width() + " inputs]";
  }

  public List<Feature> fittedColumns() {
    return features;
  }

  public double damping() {
    return damping;
  }

  public boolean hasLabel() {
    return label != null;
  }

  public Label label() {
    if (label == null) {
      throw new IllegalStateException("this owner does not hold the label");
    }
    return label;
  }

  /** Notes the odd cells of new rows, and gives the rows with a value that is capped or unknown. */
  boolean[] review(CsvTable table, Consumer<String> notes) {
    CsvTable read = rules.view(table);
    boolean[] repaired = new boolean[table.rows()];
    features.forEach(feature -> feature.review(read, notes, repaired));
    return repaired;
  }

  private double[] encode(CsvTable table) {
    int width = width();
    checkSize(table.file().toString(), table.rows(), width);
    double[] matrix = new double[table.rows() * width];
    int first = 0;
    for (Feature feature : features) {
      feature.encode(table, matrix, first, width);
      first += feature.width();
    }
    for (int i = 0; i < matrix.length; i++) {
      matrix[i] *= damping;
    }
    return matrix;
  }

  public static void checkSize(String source, int rows, int width) {
    if ((long) rows * width > MAX_VALUES) {
      throw new DataException(
          source
              + " gives "
              + rows
              + " rows of "
              + width
              + " values, with one for each category; the limit is "
              + MAX_VALUES
              + " in all");
    }
  }

  /** The parser leaves absent fields null, whatever their declared type. */
  private static boolean isWhole(Stored stored) {
    Label label = stored.label();
    return hasNoGaps(stored.features())
        && stored.damping() > 0
        && stored.damping() <= 1
        && stored.features().stream().allMatch(TablePreprocessing::isWhole)
        && (label == null || isWhole(label.column(), label.scale(), label.classes()));
  }

  private static boolean isWhole(Feature feature) {
    Feature.Numbers numbers = feature.numbers();
    boolean constant =
        numbers != null && feature.scale() != null && feature.scale().deviation() == 0;
    return (numbers == null || isWhole(numbers))
        && isWhole(
            feature.column(), constant ? new Scale(0, 1) : feature.scale(), feature.categories())
        && feature.width() > 0
        && (feature.unit() == null || feature.unit().sign() != null)
        && feature.categories().stream()
            .allMatch(
                category ->
                    category.value() != null && category.share() >= 0 && category.share() <= 1);
  }

  private static boolean isWhole(Feature.Numbers numbers) {
    return numbers.reading() != null
        && hasNoGaps(numbers.reading().placeholders())
        && hasNoGaps(numbers.derived())
        && numbers.derived().stream()
            .allMatch(
                further ->
                    further.scale() != null
                        && further.scale().isUsable()
                        && (further.compression() == null || further.compression().spread() > 0));
  }

  private static boolean isWhole(
      @Nullable String column, @Nullable Scale scale, @Nullable List<?> values) {
    return column != null
        && values != null
        && hasNoGaps(values)
        && (scale == null ? values.size() > 1 : scale.isUsable() && values.isEmpty());
  }
}
