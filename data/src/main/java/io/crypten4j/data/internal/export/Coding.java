package io.crypten4j.data.internal.export;

import io.crypten4j.data.internal.column.Compression;
import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.prepare.Scale;
import org.jspecify.annotations.Nullable;

/**
 * The trained model saw {@code (value - offset) * factor + base}, within the cap.
 *
 * @param compression makes the value of the raw one, if they differ
 * @param whenMissing what the model saw of a missing cell
 */
public record Coding(
    @Nullable Compression compression,
    double offset,
    double factor,
    double base,
    double cap,
    double whenMissing) {
  /** A constant column gives zeros. */
  public static Coding standardised(@Nullable Compression compression, Scale scale) {
    double factor = scale.isUsable() ? 1 / scale.deviation() : 0;
    return new Coding(compression, scale.mean(), factor, 0, Feature.MAX_DEVIATIONS, 0);
  }

  /** A 1 for a missing cell, less the offset and times the factor. */
  public static Coding indicator(double offset, double factor) {
    return new Coding(null, 0, 0, -offset * factor, Feature.MAX_DEVIATIONS, (1 - offset) * factor);
  }

  Coding times(double gain) {
    return new Coding(
        compression, offset, factor * gain, base * gain, cap * gain, whenMissing * gain);
  }

  @Override
  public String toString() {
    return "Coding";
  }
}
