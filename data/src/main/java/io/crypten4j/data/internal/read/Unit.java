package io.crypten4j.data.internal.read;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/**
 * How some numbers are written, and how large they are. The sizes tell whether bare numbers beside
 * percentages are fractions, as 0.13 beside 12.5%, or may have lost their sign, as 13.
 *
 * @param sign the currency or percent sign, or nothing
 * @param median of the sizes other than 0, or 0 if there are none
 */
public record Unit(String sign, double median, double largest) {
  /** A lost sign makes a number 100 times as large. */
  private static final double FAR_LARGER = 30;

  public static Unit of(CsvTable table, String column) {
    return of(table.unit(column), Arrays.stream(table.numbers(column)));
  }

  public static Unit of(String sign, DoubleStream values) {
    double[] sizes = values.map(Math::abs).filter(size -> size > 0).sorted().toArray();
    return sizes.length == 0
        ? new Unit(sign, 0, 0)
        : new Unit(sign, sizes[sizes.length / 2], sizes[sizes.length - 1]);
  }

  public boolean isPercent() {
    return Notation.isPercent(sign);
  }

  /** The largest bare number that is taken for a fraction beside these percentages. */
  public double largestFraction() {
    return Math.max(1, 2 * largest);
  }

  /** What the median of such fractions stays below. */
  public double medianOfFractions() {
    return median == 0 ? 1 : Math.min(largestFraction(), FAR_LARGER * median);
  }

  boolean takesAsFractions(Unit bare) {
    return bare.largest <= largestFraction() && bare.median < medianOfFractions();
  }

  /** Bare numbers fit any currency, and percentages if they look like fractions. */
  public boolean clashesWith(Unit other) {
    if (sign.isEmpty() != other.sign.isEmpty()) {
      return sign.isEmpty() ? other.clashesWith(this) : isPercent() && !takesAsFractions(other);
    }
    return !sign.equals(other.sign) && !(isPercent() && other.isPercent());
  }

  @Override
  public String toString() {
    return "Unit[" + sign + "]";
  }
}
