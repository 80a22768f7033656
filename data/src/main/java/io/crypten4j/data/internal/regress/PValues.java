package io.crypten4j.data.internal.regress;

import java.util.function.IntToDoubleFunction;

/** Two-sided tails, each computed as such, so that a tiny one keeps its digits. */
final class PValues {
  /** Below this size a tail is large, and is one less the middle's series. */
  private static final double MIDDLE = 2;

  private static final int DEPTH = 400;

  private PValues() {}

  static double normal(double z) {
    double size = Math.abs(z);
    double density = Math.sqrt(2 / Math.PI) * Math.exp(-z * z / 2);
    if (size < MIDDLE) {
      return 1 - density * size * series(n -> z * z / (2 * n + 3));
    }
    double fraction = size;
    for (int n = DEPTH; n > 0; n--) {
      fraction = size + n / fraction;
    }
    return density / fraction;
  }

  /** The regularised incomplete beta function of {@code x = freedom / (freedom + t^2)}. */
  static double student(double t, int freedom) {
    double a = freedom / 2.0;
    double x = freedom / (freedom + t * t);
    double rest = t * t / (freedom + t * t);
    double front = Math.exp(-a * Math.log1p(t * t / freedom)) * Math.sqrt(rest) / beta(freedom);
    if (Math.abs(t) < MIDDLE) {
      return 1 - 2 * front * series(n -> rest * (a + 0.5 + n) / (1.5 + n));
    }
    double fraction = 1;
    for (int m = DEPTH; m > 0; m--) {
      fraction = 1 + m * (0.5 - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / fraction;
      fraction =
          1 - (a + m - 1) * (a + m - 0.5) * x / ((a + 2 * m - 2) * (a + 2 * m - 1)) / fraction;
    }
    return front / (a * fraction);
  }

  /** B(freedom / 2, 1 / 2). */
  private static double beta(int freedom) {
    double beta = freedom % 2 == 0 ? 2 : Math.PI;
    for (int n = 2 - freedom % 2; n < freedom; n += 2) {
      beta *= n / (n + 1.0);
    }
    return beta;
  }

  /** The sum of terms that start from 1, for each one's ratio to the next. */
  private static double series(IntToDoubleFunction ratio) {
    double sum = 1;
    for (int n = DEPTH; n >= 0; n--) {
      sum = 1 + ratio.applyAsDouble(n) * sum;
    }
    return sum;
  }
}
