package io.crypten4j.data.internal.score;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The scores of one way to predict. The components name fields of {@code summary.json}.
 *
 * @param rmse in the label's units; present for regression, which has none of the others
 * @param auc absent for very many classes, and if one has no held-out row
 * @param logLoss absent in a summary of release 0.1.0
 */
public record Figures(
    @Nullable Double accuracy,
    @Nullable Double rmse,
    @Nullable Double auc,
    @Nullable Double logLoss) {
  /** The logarithm of 20. A model that knows nothing gains so much less than one time in 20. */
  static final int LEAST_GAIN = 3;

  static Figures ofRmse(double rmse) {
    return new Figures(null, rmse, null, null);
  }

  /** The root of the mean squared error for regression, or else the accuracy. */
  public double headline() {
    return rmse != null ? rmse : Objects.requireNonNull(accuracy);
  }

  /** Whether both have the figures that {@link #beat} and {@link #headline} need. */
  public boolean isComparableTo(Figures other) {
    return rmse != null
        ? other.rmse != null
        : logLoss != null && other.logLoss != null && other.accuracy != null;
  }

  /** Whether these predictions make the same rows over 20 times as likely as the others do. */
  public boolean beat(Figures other, int rows) {
    double gain =
        rmse != null
            ? Math.log(other.headline() / rmse)
            : Objects.requireNonNull(other.logLoss) - Objects.requireNonNull(logLoss);
    return gain * rows > LEAST_GAIN;
  }
}
