package io.crypten4j.data.internal.prepare;

import io.crypten4j.data.internal.column.ColumnKind;
import io.crypten4j.data.internal.column.Compression;
import io.crypten4j.data.internal.column.Reading;
import io.crypten4j.data.internal.prepare.Feature.Category;
import io.crypten4j.data.internal.prepare.Feature.Derived;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.Unit;
import io.crypten4j.data.internal.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fits one column of one owner on the training rows. */
final class FeatureFit {
  private final CsvTable table;
  private final String column;
  private final int[] rows;
  private final Consumer<String> note;

  FeatureFit(CsvTable table, String column, int[] rows, Consumer<String> notes) {
    this.table = table;
    this.column = column;
    this.rows = rows;
    this.note = remark -> notes.accept(table.about(column, remark));
  }

  /** Empty for a column that can teach nothing. Numbers come before categories. */
  List<Feature> features(ColumnChoices choices, PreprocessingRules rules) {
    ColumnKind kind = rules.kind(table, column, choices);
    List<Feature> features = new ArrayList<>();
    if (kind.hasNumbers()) {
      (rules == PreprocessingRules.FIRST ? plainNumbers() : numbers(kind)).ifPresent(features::add);
    }
    if (kind == ColumnKind.TEXT || kind.hasCodes()) {
      categories(kind, choices.isCategorical(column)).ifPresent(features::add);
    }
    return features;
  }

  private Optional<Feature> plainNumbers() {
    return ofNumbers(table.numbers(column), null);
  }

  private Optional<Feature> numbers(ColumnKind kind) {
    if (kind == ColumnKind.DATES) {
      note.accept("read as dates, which count in days");
    }
    Reading reading = Reading.fit(table, column, kind == ColumnKind.DATES, rows);
    double[] values = reading.values(table, column, note);
    double[] training = Arrays.stream(rows).mapToDouble(row -> values[row]).toArray();
    List<Derived> derived = new ArrayList<>();
    long missing = Arrays.stream(training).filter(Double::isNaN).count();
    if (missing > 0 && missing < rows.length) {
      Scale likeACategory = new Scale((double) missing / rows.length, 1 / Feature.CATEGORY_FACTOR);
      derived.add(new Derived(null, likeACategory));
    }
    Compression.fit(training)
        .map(
            form ->
                new Derived(
                    form, Scale.fit(Arrays.stream(values).map(form::apply).toArray(), rows)))
        .filter(compressed -> compressed.scale().isUsable())
        .ifPresent(derived::add);
    return ofNumbers(values, new Feature.Numbers(reading, derived));
  }

  private Optional<Feature> ofNumbers(double[] values, Feature.@Nullable Numbers numbers) {
    boolean complete = Arrays.stream(rows).noneMatch(row -> Double.isNaN(values[row]));
    Unit unit =
        (numbers == null ? Reading.AS_WRITTEN : numbers.reading()).unit(table, column, values);
    Feature feature =
        new Feature(column, Scale.fit(values, rows), List.of(), complete, unit, numbers, false);
    if (feature.width() == 0) {
      note.accept("left out, since it is constant in the training rows");
      return Optional.empty();
    }
    feature.noteRepairs(values, note);
    return Optional.of(feature);
  }

  private Optional<Feature> categories(ColumnKind kind, boolean chosen) {
    List<String> cells = table.text(column);
    Map<String, Integer> counts = new TreeMap<>();
    for (int row : rows) {
      counts.merge(Feature.key(cells.get(row), kind.hasCodes()), 1, Integer::sum);
    }
    if (counts.size() == 1 || (counts.size() > rows.length / 2 && !chosen)) {
      if (!kind.hasNumbers()) {
        note.accept(
            counts.size() == 1
                ? "left out, since it is empty or constant in the training rows"
                : "left out, since it is text that differs in most rows, as names do");
      }
      return Optional.empty();
    }
    note.accept(describe(kind, counts.size(), cells));
    List<Category> commonest =
        counts.entrySet().stream()
            .map(entry -> new Category(entry.getKey(), (double) entry.getValue() / rows.length))
            .sorted(Comparator.comparingDouble(Category::share).reversed())
            .limit(Feature.MAX_CATEGORIES)
            .toList();
    return Optional.of(new Feature(column, null, commonest, false, null, null, kind.hasCodes()));
  }

  private static String describe(ColumnKind kind, int categories, List<String> cells) {
    String remark =
        (kind.hasNumbers() ? "may be codes, so it is also " : "")
            + (kind.hasCodes() ? "read as codes with " : "read as text with ")
            + categories
            + " categories";
    if (categories > Feature.MAX_CATEGORIES) {
      remark += ", of which the " + Feature.MAX_CATEGORIES + " commonest are used";
    }
    long missing = cells.stream().filter(Text::isMissing).count();
    if (missing > 0) {
      remark += "; one is for its " + Text.count(missing, "missing cell");
    }
    return remark + Text.mergedSpellings(cells);
  }
}
