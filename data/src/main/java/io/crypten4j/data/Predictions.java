package io.crypten4j.data;

import io.crypten4j.data.internal.files.CsvFile;
import io.crypten4j.data.internal.predict.ScoredRows;
import io.crypten4j.data.internal.read.IdKeys;
import io.crypten4j.data.internal.text.Text;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the recipient of a {@link JointPrediction} gets. */
public final class Predictions {
  private static final String WARNING = "a value was capped or unknown";

  private final List<String> idColumns;
  private final List<String> ids;
  private final List<String> values;
  private final Map<String, List<Double>> probabilities;
  private final List<Boolean> repaired;

  Predictions(ScoredRows rows) {
    idColumns = List.copyOf(rows.idColumns());
    ids = List.copyOf(rows.ids());
    values = List.copyOf(rows.values());
    probabilities = Collections.unmodifiableMap(rows.probabilities());
    repaired = List.copyOf(rows.repaired());
  }

  /**
   * The ids of the scored rows, in the order and spelling of the recipient's table. Tabs part the
   * cells of a key of several columns.
   */
  public List<String> ids() {
    return ids;
  }

  /** For each id, a class's name or a decimal number in the label's units. */
  public List<String> values() {
    return values;
  }

  /**
   * By the name of each class, its probability for each id. Empty unless all parties {@linkplain
   * PredictionOptions#withRevealProbabilities reveal them}.
   */
  public Map<String, List<Double>> probabilities() {
    return probabilities;
  }

  /**
   * For each id, whether a value at any owner was capped, or was of a kind that the training did
   * not see: another category, or a missing number.
   */
  public List<Boolean> cappedOrUnknown() {
    return repaired;
  }

  /**
   * Writes them as CSV, replacing any earlier file in one step. Text that a spreadsheet would run
   * as a formula gets an apostrophe in front. Any {@link #probabilities} follow the prediction, in
   * columns named {@code probability_CLASS}.
   */
  public void write(Path file) {
    write(
        file,
        joined(
            List.of("prediction"),
            probabilities.keySet().stream().map(name -> "probability_" + name).toList()),
        row -> true,
        row ->
            joined(
                List.of(values.get(row)),
                probabilities.values().stream().map(all -> all.get(row).toString()).toList()));
  }

  /** Writes the ids of the rows that are {@link #cappedOrUnknown} in the same way. */
  public void writeWarnings(Path file) {
    write(file, List.of("warning"), repaired::get, row -> List.of(WARNING));
  }

  private void write(
      Path file, List<String> columns, IntPredicate listed, IntFunction<List<String>> cells) {
    CsvFile.write(
        file,
        joined(idColumns, columns),
        IntStream.range(0, ids.size())
            .filter(listed)
            .mapToObj(
                row ->
                    joined(
                        List.of(ids.get(row).split(IdKeys.SEPARATOR, idColumns.size())),
                        cells.apply(row))));
  }

  @Override
  public String toString() {
    return "Predictions[" + Text.count(ids.size(), "row") + "]";
  }

  private static List<String> joined(List<String> first, List<String> rest) {
    return Stream.concat(first.stream(), rest.stream()).toList();
  }
}
