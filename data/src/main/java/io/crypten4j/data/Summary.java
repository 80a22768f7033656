package io.crypten4j.data;

import io.crypten4j.data.internal.score.Figures;
import io.crypten4j.data.internal.train.SummaryRecord;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a party knows of a finished training. All know the same, but for {@link #alone}. */
public final class Summary {
  private final SummaryRecord stored;

  Summary(SummaryRecord stored) {
    this.stored = stored;
  }

  /** Reads the {@code summary.json} that a training wrote into its folder. */
  public static Summary read(Path file) {
    return new Summary(SummaryRecord.read(file));
  }

  /** The number of rows, held-out ones included. */
  public int rows() {
    return stored.rows();
  }

  /** The number of passes over the training rows. */
  public int epochs() {
    return stored.epochs();
  }

  /** How well the model does on the held-out rows. */
  public Score score() {
    return new Score(stored.model(), stored.heldOutRows(), stored.hidesMatches());
  }

  /**
   * The score of always guessing the training rows' class shares, or their mean. Empty in a summary
   * of release 0.1.0, and for a pool in which it would tell of a small owner's labels.
   */
  public Optional<Score> guessing() {
    return Optional.ofNullable(stored.guessing())
        .map(figures -> new Score(figures, stored.heldOutRows(), stored.hidesMatches()));
  }

  /**
   * Whether the model fails to make the held-out rows over 20 times as likely as {@link #guessing}
   * does. False in a summary of release 0.1.0, which cannot tell.
   */
  public boolean isNoBetterThanGuessing() {
    return Boolean.FALSE.equals(stored.betterThanGuessing());
  }

  /**
   * What the same learner reaches on the columns of the label's owner, which alone has this. After
   * a hidden join it is measured on all of that owner's held-out rows. Empty for pooled rows, and
   * if the owner has no other column.
   */
  public Optional<Score> alone() {
    return Optional.ofNullable(stored.alone())
        .map(figures -> new Score(figures, stored.heldOutRows(), false));
  }

  /**
   * The test of {@link #isNoBetterThanGuessing}, against {@link #alone}. False without that score,
   * and after a hidden join, where the two are of different rows.
   */
  public boolean isNoBetterThanAlone() {
    Figures alone = stored.alone();
    return alone != null
        && !stored.hidesMatches()
        && !stored.model().beat(alone, stored.heldOutRows());
  }

  /** How often the parties had to wait for each other. */
  public long rounds() {
    return stored.rounds();
  }

  /** What all parties sent each other. */
  public long bytes() {
    return stored.bytes();
  }

  /** What the dealer sent to all parties. */
  public long dealerBytes() {
    return stored.dealerBytes();
  }

  /** How long the training took at this party. */
  public double seconds() {
    return stored.seconds();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Summary summary && stored.equals(summary.stored);
  }

  @Override
  public int hashCode() {
    return stored.hashCode();
  }

  @Override
  public String toString() {
    return "Summary[" + rows() + " rows, " + epochs() + " epochs, " + score() + "]";
  }
}
