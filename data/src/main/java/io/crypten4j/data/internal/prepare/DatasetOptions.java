package io.crypten4j.data.internal.prepare;

import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.text.Text;

/**
 * The choices that turn tables into training and held-out rows, whatever learns from them.
 *
 * @param holdout the share of the rows that is held out
 * @param seed of the public choice of those rows
 * @param damped whether inputs that move together are {@linkplain Damping shrunk}
 */
public record DatasetOptions(
    IdColumns id,
    String label,
    boolean exactLabels,
    ColumnChoices columns,
    Matching matching,
    double holdout,
    long seed,
    JobEvents listener,
    boolean damped) {
  public DatasetOptions(
      IdColumns id,
      String label,
      boolean exactLabels,
      ColumnChoices columns,
      Matching matching,
      double holdout,
      long seed,
      JobEvents listener) {
    this(id, label, exactLabels, columns, matching, holdout, seed, listener, true);
  }

  public DatasetOptions withDamping(boolean wanted) {
    return new DatasetOptions(
        id, label, exactLabels, columns, matching, holdout, seed, listener, wanted);
  }

  public boolean revealsMatches() {
    return matching == Matching.REVEALED;
  }

  /** For a second pass over a table, of which the owner has been told. */
  public DatasetOptions withoutListener() {
    JobEvents nobody = new JobEvents(note -> {}, news -> {}, (done, total) -> {});
    return new DatasetOptions(
        id, label, exactLabels, columns, matching, holdout, seed, nobody, damped);
  }

  /** Whether the column is one of the id, or the label. */
  public boolean reserves(String column) {
    return id.contains(column) || Text.columnKey(label).equals(Text.columnKey(column));
  }

  /** Whether the column is neither reserved nor ignored. */
  public boolean isInput(String column) {
    return !reserves(column) && !columns.ignores(column);
  }

  public boolean isDamped(PreprocessingRules rules) {
    return damped || rules == PreprocessingRules.FIRST;
  }

  public boolean hasExactLabels(PreprocessingRules rules) {
    return exactLabels || rules == PreprocessingRules.FIRST;
  }
}
