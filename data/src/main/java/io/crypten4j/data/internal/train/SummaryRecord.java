package io.crypten4j.data.internal.train;

import io.crypten4j.core.Cost;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.JsonFile;
import io.crypten4j.data.internal.score.Figures;
import io.crypten4j.data.internal.score.HeldOutScore;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A training's {@code summary.json}. Its components name the fields of that file. Release 0.1.0
 * wrote none of those from {@code auc} to {@code alone}.
 *
 * @param matchesHidden true after a hidden join, and otherwise absent
 * @param alone present at the label's owner only
 */
public record SummaryRecord(
    int version,
    int rows,
    int heldOutRows,
    int epochs,
    @Nullable Double accuracy,
    @Nullable Double rmse,
    @Nullable Double auc,
    @Nullable Double logLoss,
    @Nullable Boolean matchesHidden,
    @Nullable Figures guessing,
    @Nullable Boolean betterThanGuessing,
    @Nullable Figures alone,
    long rounds,
    long bytes,
    long dealerBytes,
    double seconds) {
  private static final int VERSION = 1;

  static SummaryRecord of(
      int rows, int epochs, HeldOutScore score, Optional<Figures> alone, Cost cost) {
    return new SummaryRecord(
        VERSION,
        rows,
        score.rows(),
        epochs,
        score.model().accuracy(),
        score.model().rmse(),
        score.model().auc(),
        score.model().logLoss(),
        score.matchesHidden() ? true : null,
        score.guessing(),
        score.betterThanGuessing(),
        alone.orElse(null),
        cost.rounds(),
        cost.bytes(),
        cost.dealerBytes(),
        cost.elapsed().toMillis() / 1000.0);
  }

  public static SummaryRecord read(Path file) {
    return JsonFile.read(file, SummaryRecord.class)
        .filter(SummaryRecord::isWhole)
        .orElseThrow(
            () -> new DataException(file + " is not a training's summary of version " + VERSION));
  }

  private boolean isWhole() {
    return version == VERSION
        && (accuracy != null || rmse != null)
        && Stream.of(guessing, alone)
            .allMatch(other -> other == null || model().isComparableTo(other));
  }

  public Figures model() {
    return new Figures(accuracy, rmse, auc, logLoss);
  }

  public boolean hidesMatches() {
    return Boolean.TRUE.equals(matchesHidden);
  }

  void write(Path file) {
    JsonFile.write(file, this);
  }
}
