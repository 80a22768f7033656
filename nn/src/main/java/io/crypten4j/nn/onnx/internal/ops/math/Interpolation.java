package io.crypten4j.nn.onnx.internal.ops.math;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/** Fits polynomials, in strict arithmetic so that all parties get the same bits. */
final class Interpolation {
  private Interpolation() {}

  /**
   * The coefficients, lowest first, of the polynomial that meets a function at Chebyshev's points
   * between 0 and an end.
   */
  static double[] fit(DoubleUnaryOperator function, double end, int degree) {
    double[] points = new double[degree + 1];
    Arrays.setAll(points, i -> end / 2 * (1 + StrictMath.cos(Math.PI * (i + 0.5) / points.length)));
    double[] terms = DoubleStream.of(points).map(function).toArray();
    // Newton's divided differences, and then his form multiplied out.
    for (int order = 1; order <= degree; order++) {
      for (int i = degree; i >= order; i--) {
        terms[i] = (terms[i] - terms[i - 1]) / (points[i] - points[i - order]);
      }
    }
    for (int point = degree - 1; point >= 0; point--) {
      for (int i = point; i < degree; i++) {
        terms[i] -= points[point] * terms[i + 1];
      }
    }
    return terms;
  }
}
