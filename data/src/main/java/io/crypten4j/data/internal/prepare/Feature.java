package io.crypten4j.data.internal.prepare;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.column.Codes;
import io.crypten4j.data.internal.column.Compression;
import io.crypten4j.data.internal.column.Reading;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.Unit;
import io.crypten4j.data.internal.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How one column becomes inputs of a model: a standardised number and what is derived from it, or
 * one for each category. A column that is used both ways has two of these.
 *
 * @param scale present for numbers, which have no categories. Constant ones give only what is
 *     derived
 * @param complete true for numbers of which no training row lacked one
 * @param unit how the numbers were written. Version 1 does not say
 * @param numbers what the second rules add for numbers
 * @param codes true if categories are compared as {@link Codes}
 */
public record Feature(
    String column,
    @Nullable Scale scale,
    List<Category> categories,
    boolean complete,
    @Nullable Unit unit,
    @Nullable Numbers numbers,
    boolean codes) {
  public static final int MAX_CATEGORIES = 100;

  /** A stray value must stay far inside the range of fixed point. */
  public static final int MAX_DEVIATIONS = 100;

  /** Doubled, an even split has deviation 1. Standardising would magnify rare categories. */
  public static final double CATEGORY_FACTOR = 2;

  /** A value of a text column, and the share of the training rows that hold it. */
  public record Category(String value, double share) {
    @Override
    public String toString() {
      return "Category";
    }
  }

  /** How numbers are read, and the further inputs that they give. */
  public record Numbers(Reading reading, List<Derived> derived) {}

  /**
   * A further input, which is standardised as well.
   *
   * @param compression absent for the indicator of a missing cell
   */
  public record Derived(@Nullable Compression compression, Scale scale) {
    double of(double value) {
      if (compression != null) {
        return compression.apply(value);
      }
      return Double.isNaN(value) ? 1 : 0;
    }
  }

  public Reading reading() {
    return numbers == null ? Reading.AS_WRITTEN : numbers.reading();
  }

  public List<Derived> derived() {
    return numbers == null ? List.of() : numbers.derived();
  }

  public static void noteMissing(double[] values, boolean marked, Consumer<String> note) {
    long missing = Arrays.stream(values).filter(Double::isNaN).count();
    if (missing > 0) {
      note.accept(
          "filled "
              + Text.count(missing, "missing cell")
              + " with the mean of the training rows"
              + (marked ? "; a further input marks such rows" : ""));
    }
  }

  void noteRepairs(double[] values, Consumer<String> note) {
    noteMissing(values, numbers != null && !complete, note);
    long far = Arrays.stream(values).filter(this::isFar).count();
    if (far > 0) {
      note.accept(
          "capped " + Text.count(far, "value") + " at 100 standard deviations from the mean");
    }
  }

  private boolean isFar(double value) {
    return scale != null && scale.isUsable() && Math.abs(scale.standardise(value)) > MAX_DEVIATIONS;
  }

  /** Tells what {@link #encode} makes of the odd cells in new rows, and marks their rows. */
  void review(CsvTable table, Consumer<String> notes, boolean[] repaired) {
    Consumer<String> note = remark -> notes.accept(table.about(column, remark));
    if (scale != null) {
      double[] values = reading().values(table, column, note);
      noteRepairs(values, note);
      for (int row = 0; row < values.length; row++) {
        repaired[row] |= Double.isNaN(values[row]) ? complete : isFar(values[row]);
      }
      return;
    }
    Set<String> known = categories.stream().map(Category::value).collect(Collectors.toSet());
    List<String> cells = table.text(column);
    long unseen = 0;
    for (int row = 0; row < cells.size(); row++) {
      if (!known.contains(key(cells.get(row), codes))) {
        repaired[row] = true;
        unseen++;
      }
    }
    if (unseen > 0) {
      note.accept(
          "counted "
              + Text.count(unseen, "cell")
              + " as none of the categories that the model knows");
    }
  }

  int width() {
    return scale == null ? categories.size() : (scale.isUsable() ? 1 : 0) + derived().size();
  }

  /** Writes this feature's inputs into a row-major matrix, from the given column on. */
  void encode(CsvTable table, double[] matrix, int first, int stride) {
    if (scale != null) {
      double[] values = reading().values(table, column);
      if (unit != null && unit.clashesWith(reading().unit(table, column, values))) {
        throw new DataException(table.about(column, "here and in the training, it " + Units.CLASH));
      }
      for (int row = 0; row < values.length; row++) {
        int next = row * stride + first;
        if (scale.isUsable()) {
          matrix[next++] = input(scale, values[row]);
        }
        for (Derived further : derived()) {
          matrix[next++] = input(further.scale(), further.of(values[row]));
        }
      }
      return;
    }
    List<String> cells = table.text(column);
    for (int row = 0; row < cells.size(); row++) {
      String key = key(cells.get(row), codes);
      for (int i = 0; i < categories.size(); i++) {
        Category category = categories.get(i);
        matrix[row * stride + first + i] =
            CATEGORY_FACTOR * ((category.value().equals(key) ? 1 : 0) - category.share());
      }
    }
  }

  private static double input(Scale scale, double value) {
    return Double.isNaN(value)
        ? 0
        : Math.max(-MAX_DEVIATIONS, Math.min(MAX_DEVIATIONS, scale.standardise(value)));
  }

  /** What identifies a cell's category. */
  public static String key(String cell, boolean codes) {
    return codes ? Codes.key(cell) : key(cell);
  }

  public static String key(String text) {
    return Text.isMissing(text) ? "" : Text.category(text);
  }
}
