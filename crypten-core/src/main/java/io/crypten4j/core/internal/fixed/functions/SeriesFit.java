package io.crypten4j.core.internal.fixed.functions;

import io.crypten4j.core.internal.mpc.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * Finds the shortest series that follows a function on an interval shorter than its period, by
 * least squares with a ridge that keeps the coefficients small. Java's arithmetic is strict, so
 * every party finds the same bits.
 */
public final class SeriesFit {
  private static final int POINTS = 320;
  private static final int MAX_HARMONICS = 64;
  private static final int MAX_COLUMNS = 2 * MAX_HARMONICS + 1;

  private final double[] points = new double[POINTS];
  private final double[] residual = new double[POINTS + MAX_COLUMNS];
  private final List<double[]> basis = new ArrayList<>();
  private final double[][] triangle = new double[MAX_COLUMNS][MAX_COLUMNS];
  private final double[] projections = new double[MAX_COLUMNS];
  private final double ridge;

  private SeriesFit(double ridge) {
    this.ridge = ridge;
  }

  public static Series fit(
      DoubleUnaryOperator function, double low, double high, double period, double tolerance) {
    SeriesFit fit = new SeriesFit(tolerance / 4);
    for (int i = 0; i < POINTS; i++) {
      // Chebyshev's spacing crowds the ends, where the error would otherwise peak.
      fit.points[i] =
          (low + high) / 2 + (high - low) / 2 * StrictMath.cos(Math.PI * i / (POINTS - 1));
      fit.residual[i] = function.applyAsDouble(fit.points[i]);
    }
    fit.addColumn(x -> 1);
    for (int k = 1; k <= MAX_HARMONICS; k++) {
      double frequency = 2 * Math.PI * k / period;
      fit.addColumn(x -> StrictMath.cos(frequency * x));
      fit.addColumn(x -> StrictMath.sin(frequency * x));
      if (Arrays.stream(fit.residual, 0, POINTS).allMatch(error -> Math.abs(error) <= tolerance)) {
        return fit.solve(k);
      }
    }
    throw new IllegalStateException(
        "no series of " + MAX_HARMONICS + " harmonics is within " + tolerance);
  }

  /** Gram-Schmidt, twice over because the columns are nearly dependent. */
  private void addColumn(DoubleUnaryOperator term) {
    int index = basis.size();
    double[] column = new double[residual.length];
    for (int i = 0; i < POINTS; i++) {
      column[i] = term.applyAsDouble(points[i]);
    }
    column[POINTS + index] = ridge;
    for (int pass = 0; pass < 2; pass++) {
      for (int j = 0; j < index; j++) {
        triangle[j][index] += removeComponent(column, basis.get(j));
      }
    }
    double norm = Math.sqrt(dot(column, column));
    Arrays.setAll(column, i -> column[i] / norm);
    triangle[index][index] = norm;
    basis.add(column);
    projections[index] = removeComponent(residual, column);
  }

  private Series solve(int harmonics) {
    double[] weights = new double[basis.size()];
    for (int row = weights.length - 1; row >= 0; row--) {
      weights[row] = (projections[row] - dot(weights, triangle[row])) / triangle[row][row];
    }
    double[] cosines = new double[harmonics];
    double[] sines = new double[harmonics];
    Arrays.setAll(cosines, k -> weights[2 * k + 1]);
    Arrays.setAll(sines, k -> weights[2 * k + 2]);
    return new Series(weights[0], cosines, sines);
  }

  private static double removeComponent(double[] vector, double[] unit) {
    double amount = dot(vector, unit);
    for (int i = 0; i < vector.length; i++) {
      vector[i] -= amount * unit[i];
    }
    return amount;
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
