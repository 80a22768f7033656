package io.crypten4j.data.internal.pool;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.data.internal.column.Reading;
import io.crypten4j.data.internal.files.JsonFile;
import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.prepare.PreprocessingFile;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.Unit;
import io.crypten4j.data.internal.text.BooleanWords;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that an owner knows of a pool's preprocessing, with its own spellings. The rest is {@link
 * PooledEncoding shares}.
 *
 * @param classes empty for regression
 */
public record PooledSchema(
    PreprocessingRules rules, List<Column> columns, String label, List<String> classes) {
  private static final String FORMAT = "crypten4j-pooled-preprocessing";
  private static final int VERSION = 2;

  /** Its place among a column's inputs, between the number and its compressed form. */
  private static final int INDICATOR = 1;

  /**
   * A column of the tables, and how many of the model's inputs it gives. One that is used as
   * numbers and as codes stands twice.
   *
   * @param reading this owner's own, for numbers under the second rules
   * @param codes true if categories are compared as codes
   */
  record Column(
      String column, boolean numeric, int inputs, @Nullable Reading reading, boolean codes) {
    Reading howRead() {
      return reading == null ? Reading.AS_WRITTEN : reading;
    }
  }

  /** One owner's cells in the columns that give inputs. */
  public record Values(
      int rows, List<double[]> numbers, List<Unit> units, List<List<String>> categories) {
    @Override
    public String toString() {
      return "Values";
    }
  }

  private record StoredLabel(String column, List<String> classes) {}

  private record Stored(
      String format,
      int version,
      String salt,
      int rules,
      List<Column> features,
      StoredLabel label) {}

  public static PooledSchema read(Path file) {
    Stored stored = PreprocessingFile.read(file, FORMAT, VERSION, Stored.class);
    if (!isWhole(stored)) {
      throw PreprocessingFile.damaged(file);
    }
    return new PooledSchema(
        PreprocessingRules.numbered(stored.rules()),
        stored.features(),
        stored.label().column(),
        stored.label().classes());
  }

  /** The parser leaves absent fields null, whatever their declared type. */
  private static boolean isWhole(Stored stored) {
    return PreprocessingFile.hasNoGaps(stored.features())
        && stored.features().stream().allMatch(PooledSchema::isWhole)
        && stored.label() != null
        && stored.label().column() != null
        && PreprocessingFile.hasNoGaps(stored.label().classes());
  }

  private static boolean isWhole(Column column) {
    return column.column() != null
        && column.inputs() >= 0
        && column.inputs() <= Feature.MAX_CATEGORIES
        && PreprocessingFile.hasNoGaps(column.howRead().placeholders());
  }

  void write(Path file) {
    StoredLabel stored = new StoredLabel(label, classes);
    JsonFile.write(
        file,
        new Stored(FORMAT, VERSION, PreprocessingFile.salt(), rules.number(), columns, stored));
  }

  /** The columns of one kind that give inputs. */
  List<Column> used(boolean numeric) {
    return columns.stream().filter(c -> c.numeric() == numeric && c.inputs() > 0).toList();
  }

  int width() {
    return columns.stream().mapToInt(Column::inputs).sum();
  }

  boolean[] twoValuedInputs() {
    boolean[] twoValued = new boolean[width()];
    int input = 0;
    for (Column column : columns) {
      for (int i = 0; i < column.inputs(); i++) {
        twoValued[input++] = !column.numeric() || i == INDICATOR;
      }
    }
    return twoValued;
  }

  /** For each input, its gain without damping. */
  Tensor factors() {
    boolean[] twoValued = twoValuedInputs();
    return Tensor.of(
        IntStream.range(0, width())
            .mapToDouble(i -> twoValued[i] ? Feature.CATEGORY_FACTOR : 1)
            .toArray());
  }

  public int outputs() {
    return Math.max(1, classes.size());
  }

  /** Refuses an absent column or a bad number. */
  public Values valuesOf(CsvTable whole, Consumer<String> notes) {
    CsvTable table = rules.view(whole);
    TablePreprocessing.requireColumns(
        table, columns.stream().filter(c -> c.inputs() > 0).map(Column::column).toList());
    TablePreprocessing.checkSize(table.file().toString(), table.rows(), width());
    List<double[]> numbers = new ArrayList<>();
    List<Unit> units = new ArrayList<>();
    for (Column numeric : used(true)) {
      Consumer<String> note = remark -> notes.accept(table.about(numeric.column(), remark));
      double[] values = numeric.howRead().values(table, numeric.column(), note);
      Feature.noteMissing(values, false, note);
      numbers.add(values);
      units.add(numeric.howRead().unit(table, numeric.column(), values));
    }
    return new Values(
        table.rows(),
        numbers,
        units,
        used(false).stream()
            .map(c -> categories(rules, table.text(c.column()), c.codes()))
            .toList());
  }

  /** What identifies each cell's category. One owner's yes is another's true. */
  static List<String> categories(PreprocessingRules rules, List<String> cells, boolean codes) {
    UnaryOperator<String> merged =
        rules == PreprocessingRules.FIRST
            ? key -> key
            : key -> BooleanWords.ofWord(key).map(String::valueOf).orElse(key);
    Map<String, String> known = new HashMap<>();
    return cells.stream()
        .map(cell -> known.computeIfAbsent(cell, text -> merged.apply(Feature.key(text, codes))))
        .toList();
  }

  @Override
  public String toString() {
    return "PooledSchema[" + width() + " inputs]";
  }
}
