package io.crypten4j.autograd;

import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.ops.Statistics;

/** Roots of mean squares, with their gradients. Dimensions are checked and ascending. */
final class Spreads {
  /** Keeps a plain zero vector from becoming NaN, as a secret one does not. */
  private static final double LEAST_EPSILON = 1e-30;

  private Spreads() {}

  static double divisor(String name, Tensor x, int[] dims, int correction) {
    long divisor = (long) Shapes.count(x.shape(), dims) - correction;
    if (divisor <= 0 && x.isSecret()) {
      throw new IllegalArgumentException(
          name
              + ": shape "
              + x.shape()
              + " has too few elements for a correction of "
              + correction);
    }
    return (double) Math.max(0, divisor);
  }

  static Tensor rootMeanSquare(Tensor input, int[] dims, boolean centred, double divisor) {
    Tensor x = input.detach();
    double root = Math.sqrt(Shapes.count(x.shape(), dims) * divisor);
    return Graph.record(
        Statistics.rootMeanSquare(x.data, dims, centred, divisor),
        input,
        g -> g.mul(standardise(x, dims, centred, 0)).div(root));
  }

  /**
   * The values, or their deviations from the mean, over the root of their mean square plus epsilon.
   */
  static Tensor standardise(Tensor x, int[] dims, boolean centred, double epsilon) {
    Statistics.Standardised result =
        Statistics.standardise(x.data, dims, centred, epsilon == 0 ? LEAST_EPSILON : epsilon);
    return Graph.recordWithResult(
        result.values(),
        x,
        (g, y) -> {
          Tensor across = g.sub(y.mul(g.mul(y).mean(dims, true)));
          return Tensor.of(
              result.divide().apply((centred ? across.sub(g.mean(dims, true)) : across).data));
        });
  }

  /** Zero over zero is zero, for plain tensors too. */
  static Tensor divideOrZero(Tensor x, Tensor divisor) {
    return x.div(divisor.isSecret() ? divisor : divisor.add(divisor.eq(0)));
  }
}
