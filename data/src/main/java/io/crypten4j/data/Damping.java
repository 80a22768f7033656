package io.crypten4j.data;

import java.util.Arrays;
import java.util.Random;

/**
 * Many columns that move together act like one very large column, and make gradient descent
 * diverge. Each owner can see that in its own columns, and shrink them, without telling anyone.
 */
final class Damping {
  private static final double MAX_VARIANCE = 8;
  private static final int SAMPLE_ROWS = 2000;
  private static final int ITERATIONS = 12;

  private Damping() {}

  /** The factor, at most 1, that keeps the variance in every direction within the limit. */
  static double factor(double largestVariance) {
    return Math.min(1, Math.sqrt(MAX_VARIANCE / largestVariance));
  }

  /** The largest mean square of these rows in any direction. */
  static double largestVariance(double[] matrix, int width, int[] rows) {
    int count = Math.min(rows.length, SAMPLE_ROWS);
    double[] direction = new Random(0).doubles(width, -1, 1).toArray();
    double variance = 0;
    // Power iteration finds the largest eigenvalue of the covariance.
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      double[] next = new double[width];
      for (int i = 0; i < count; i++) {
        int start = rows[(int) ((long) i * rows.length / count)] * width;
        double along = 0;
        for (int j = 0; j < width; j++) {
          along += matrix[start + j] * direction[j];
        }
        for (int j = 0; j < width; j++) {
          next[j] += matrix[start + j] * along / count;
        }
      }
      double length = Math.sqrt(Arrays.stream(next).map(v -> v * v).sum());
      if (length == 0) {
        return 0;
      }
      direction = Arrays.stream(next).map(v -> v / length).toArray();
      variance = length;
    }
    return variance;
  }
}
