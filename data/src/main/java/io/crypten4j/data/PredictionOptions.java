package io.crypten4j.data;

import java.nio.file.Path;
import java.util.function.Consumer;

/** One party's immutable choices for a {@link JointPrediction}. */
public final class PredictionOptions {
  final ModelFolder folder;
  final String idColumn;
  final boolean revealMatches;
  final Consumer<String> notes;

  private PredictionOptions(
      ModelFolder folder, String idColumn, boolean revealMatches, Consumer<String> notes) {
    this.folder = folder;
    this.idColumn = idColumn;
    this.revealMatches = revealMatches;
    this.notes = notes;
  }

  /**
   * With this party's folder of the training, for tables whose ids line up. Notes are logged
   * through SLF4J.
   */
  public static PredictionOptions of(Path modelFolder, String idColumn) {
    return new PredictionOptions(new ModelFolder(modelFolder), idColumn, false, Notes::log);
  }

  /**
   * Sets whether the tables may have different ids in any order; equal at all parties. A {@link
   * PrivateJoin} then discloses the ids that all hold, and only those are scored.
   */
  public PredictionOptions withRevealMatches(boolean reveal) {
    return new PredictionOptions(folder, idColumn, reveal, notes);
  }

  /** Sets who is told what was filled, capped or not recognised in this party's table. */
  public PredictionOptions withNotes(Consumer<String> notes) {
    return new PredictionOptions(folder, idColumn, revealMatches, notes);
  }
}
