package io.crypten4j.data;

import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.text.Notes;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** One party's immutable choices for a {@link JointPrediction}. */
public final class PredictionOptions {
  final Path folder;
  final IdColumns id;
  final boolean revealMatches;
  final boolean revealProbabilities;
  final Consumer<String> notes;

  private PredictionOptions(
      Path folder,
      IdColumns id,
      boolean revealMatches,
      boolean revealProbabilities,
      Consumer<String> notes) {
    this.folder = folder;
    this.id = id;
    this.revealMatches = revealMatches;
    this.revealProbabilities = revealProbabilities;
    this.notes = notes;
  }

  /**
   * With this party's folder of the training, for tables whose ids line up. Notes are logged
   * through SLF4J.
   */
  public static PredictionOptions of(Path modelFolder, String idColumn) {
    return of(modelFolder, List.of(idColumn));
  }

  /** The same for a key of several columns, which all parties name in one order. */
  public static PredictionOptions of(Path modelFolder, List<String> idColumns) {
    return new PredictionOptions(
        modelFolder, new IdColumns(idColumns, false), false, false, Notes::log);
  }

  /**
   * Sets whether ids are compared as they are written, so that {@code 007} is not {@code 7} and
   * {@code NULL} is an id; equal at all parties that bring a table.
   */
  public PredictionOptions withExactIds(boolean exact) {
    return new PredictionOptions(
        folder, id.withExact(exact), revealMatches, revealProbabilities, notes);
  }

  /**
   * Sets whether the tables may have different ids in any order; equal at all parties. A {@link
   * PrivateJoin} then discloses the ids that all hold, and only those are scored.
   */
  public PredictionOptions withRevealMatches(boolean reveal) {
    return new PredictionOptions(folder, id, reveal, revealProbabilities, notes);
  }

  /**
   * Sets whether the recipient also gets the {@linkplain Predictions#probabilities probabilities}
   * of the classes; equal at all parties. They tell it far more about the model and the others'
   * columns than the classes alone. A regression is refused.
   */
  public PredictionOptions withRevealProbabilities(boolean reveal) {
    return new PredictionOptions(folder, id, revealMatches, reveal, notes);
  }

  /** Sets who is told what was filled, capped or not recognised in this party's table. */
  public PredictionOptions withNotes(Consumer<String> notes) {
    return new PredictionOptions(folder, id, revealMatches, revealProbabilities, notes);
  }
}
