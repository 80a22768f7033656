package io.crypten4j.data;

import java.util.Locale;

/** How well a model does on the held-out rows. */
public record Score(Metric metric, double value, int heldOutRows) {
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

  /** Such as {@code accuracy 0.974 on 114 held-out rows}. */
  @Override
  public String toString() {
    String number = metric == Metric.ACCURACY ? "%.3f" : value >= 1000 ? "%.0f" : "%.4g";
    return String.format(
        Locale.ROOT, "%s " + number + " on %d held-out rows", metric, value, heldOutRows);
  }
}
