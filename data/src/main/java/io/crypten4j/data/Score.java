package io.crypten4j.data;

import io.crypten4j.data.internal.score.Figures;
import io.crypten4j.data.internal.score.HeldOutScore;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** How well a model does on the held-out rows. */
public final class Score {
  /** What is measured. */
  public enum Metric {
    /** The share of the rows whose class was found. */
    ACCURACY,
    /** The root of the mean squared error, in the label's units. */
    RMSE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Figures figures;
  private final int heldOutRows;
  private final boolean matchesHidden;

  Score(HeldOutScore score) {
    this(score.model(), score.rows(), score.matchesHidden());
  }

  Score(Figures figures, int heldOutRows, boolean matchesHidden) {
    this.figures = figures;
    this.heldOutRows = heldOutRows;
    this.matchesHidden = matchesHidden;
  }

  /** What is measured: accuracy for classes, and otherwise the error. */
  public Metric metric() {
    return figures.rmse() == null ? Metric.ACCURACY : Metric.RMSE;
  }

  /** The measured value. */
  public double value() {
    return figures.headline();
  }

  /**
   * The area under the ROC curve, in which a tie counts half. With more than two classes it is the
   * mean of each one's against the rest. Empty for regression, for over 20 classes, and if a class
   * has no held-out row.
   */
  public OptionalDouble auc() {
    return optional(figures.auc());
  }

  /** The mean of minus the natural logarithm of the true class's probability, if it has classes. */
  public OptionalDouble logLoss() {
    return optional(figures.logLoss());
  }

  /** The number of held-out rows. It was measured on all of them, unless {@link #hidesMatches}. */
  public int heldOutRows() {
    return heldOutRows;
  }

  /** Whether only the rows that a hidden join has matched count. Their number is secret. */
  public boolean hidesMatches() {
    return matchesHidden;
  }

  /** All that was measured, such as {@code accuracy 0.974, AUC 0.995, log loss 0.081}. */
  public String details() {
    StringBuilder text = new StringBuilder(headline());
    auc().ifPresent(auc -> text.append(String.format(Locale.ROOT, ", AUC %.3f", auc)));
    logLoss().ifPresent(loss -> text.append(String.format(Locale.ROOT, ", log loss %.3f", loss)));
    return text.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Score score
        && figures.equals(score.figures)
        && heldOutRows == score.heldOutRows
        && matchesHidden == score.matchesHidden;
  }

  @Override
  public int hashCode() {
    return Objects.hash(figures, heldOutRows, matchesHidden);
  }

  /** Such as {@code accuracy 0.974 on 114 held-out rows}. */
  @Override
  public String toString() {
    return headline()
        + (matchesHidden ? " on the matches among " : " on ")
        + heldOutRows
        + " held-out rows";
  }

  private String headline() {
    String number = metric() == Metric.ACCURACY ? "%.3f" : value() >= 1000 ? "%.0f" : "%.4g";
    return String.format(Locale.ROOT, "%s " + number, metric(), value());
  }

  private static OptionalDouble optional(@Nullable Double figure) {
    return figure == null ? OptionalDouble.empty() : OptionalDouble.of(figure);
  }
}
