package io.crypten4j.data.internal.column;

import java.util.Arrays;
import java.util.Optional;

/**
 * The function {@code asinh((x - centre) / spread)}, kept within a limit. It is linear within a
 * spread of the centre, and like a logarithm beyond.
 */
public record Compression(double centre, double spread, double limit) {
  /** It needs no fit. The limit is reached near 4e13. */
  public static final Compression FIXED = new Compression(0, 1, 32);

  private static final int LEAST_VALUES = 30;
  private static final int LEAST_DISTINCT = 8;
  private static final double TAIL = 0.05;

  /** How many times as long as the other a skewed column's tail is. */
  private static final double SKEW = 3;

  /** A normal column's central 90% are 2.4 times as wide as its central half. */
  private static final double HEAVY = 5;

  /** In widths of the central 90%, from the median. That is 6.6 deviations of a normal column. */
  private static final double WILD = 2;

  /**
   * Empty unless these values have a long tail or wild ones. The constants are rounded, so that
   * they show no single value.
   */
  public static Optional<Compression> fit(double[] values) {
    double[] known = Arrays.stream(values).filter(v -> !Double.isNaN(v)).sorted().toArray();
    return known.length < LEAST_VALUES
        ? Optional.empty()
        : forLongTail(known).or(() -> forWildValues(known));
  }

  private static Optional<Compression> forLongTail(double[] known) {
    // Many zeros, as among claims, would hide the shape of the amounts.
    double[] sorted = Arrays.stream(known).filter(v -> v != 0).toArray();
    if (sorted.length < LEAST_VALUES
        || Arrays.stream(sorted).distinct().limit(LEAST_DISTINCT).count() < LEAST_DISTINCT) {
      return Optional.empty();
    }
    double low = quantile(sorted, TAIL);
    double median = quantile(sorted, 0.5);
    double high = quantile(sorted, 1 - TAIL);
    double half = quantile(sorted, 0.75) - quantile(sorted, 0.25);
    if (high - median > SKEW * (median - low)) {
      return logarithmic(sorted, quantile(sorted, 0.01), median - low);
    }
    if (median - low > SKEW * (high - median)) {
      return logarithmic(sorted, quantile(sorted, 0.99), high - median);
    }
    return high - low > HEAVY * half ? logarithmic(sorted, median, half) : Optional.empty();
  }

  /** From zero if that is near the place where the values crowd, and otherwise from there. */
  private static Optional<Compression> logarithmic(double[] sorted, double crowd, double width) {
    double near = width > 0 ? width : quantile(distances(sorted, crowd), TAIL);
    double centre = Math.abs(crowd) <= 2 * near ? 0 : rounded(crowd, near);
    double spread = powerOfTwo(quantile(distances(sorted, centre), TAIL));
    return Optional.of(new Compression(centre, spread, FIXED.limit));
  }

  /** Only if the wild values make up most of the variance. */
  private static Optional<Compression> forWildValues(double[] sorted) {
    double median = quantile(sorted, 0.5);
    double width = quantile(sorted, 1 - TAIL) - quantile(sorted, TAIL);
    double reach = WILD * width;
    double all = Arrays.stream(sorted).map(v -> (v - median) * (v - median)).sum();
    double tame =
        Arrays.stream(sorted).map(v -> Math.min(reach * reach, (v - median) * (v - median))).sum();
    if (width == 0 || all <= 2 * tame) {
      return Optional.empty();
    }
    return Optional.of(new Compression(rounded(median, width), powerOfTwo(reach), 1));
  }

  /** NaN stays. */
  public double apply(double value) {
    double size = Math.abs(value - centre) / spread;
    return Math.copySign(Math.min(limit, Math.log(size + Math.hypot(size, 1))), value - centre);
  }

  private static double[] distances(double[] values, double centre) {
    return Arrays.stream(values)
        .map(v -> Math.abs(v - centre))
        .filter(d -> d > 0)
        .sorted()
        .toArray();
  }

  private static double quantile(double[] sorted, double share) {
    return sorted[(int) Math.round(share * (sorted.length - 1))];
  }

  private static double rounded(double value, double width) {
    double step = powerOfTwo(width) / 4;
    return Math.rint(value / step) * step;
  }

  private static double powerOfTwo(double size) {
    return Math.scalb(1.0, Math.getExponent(size * Math.sqrt(2)));
  }

  @Override
  public String toString() {
    return "Compression";
  }
}
