package io.crypten4j.autograd.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.internal.formula.Formulas;
import io.crypten4j.autograd.internal.graph.Tape;
import io.crypten4j.autograd.internal.graph.TensorOp;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.MeanSquares;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.stream.IntStream;

/** Roots of mean squares. Dimensions are checked and ascending. */
public final class Spreads {
  /** Keeps a plain zero vector from becoming NaN, as a secret one does not. */
  private static final double LEAST_EPSILON = 1e-30;

  private Spreads() {}

  public static double divisor(String name, Tensor x, int[] dims, int correction) {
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

  public static Tensor rootMeanSquare(Tensor input, int[] dims, boolean centred, double divisor) {
    Tensor x = input.detach();
    double root = Math.sqrt(Shapes.count(x.shape(), dims) * divisor);
    Tensor result =
        Tape.record(
            MeanSquares.rootMeanSquare(Value.of(x), dims, centred, divisor),
            new TensorOp.RootMeanSquare(x, dims, centred, root),
            input);
    return Formulas.meanSquare(result, input, dims, centred, divisor, 0.5);
  }

  /**
   * The values, or their deviations from the mean, over the root of their mean square plus epsilon.
   */
  public static Tensor standardise(Tensor x, int[] dims, boolean centred, double epsilon) {
    MeanSquares.Standardised result =
        MeanSquares.standardise(Value.of(x), dims, centred, epsilon == 0 ? LEAST_EPSILON : epsilon);
    return Tape.record(
        result.values(),
        new TensorOp.Standardize(Tensor.of(result.values()), result.divide(), dims, centred),
        x);
  }

  /** The sum of all the squares over a divisor, as a single number. */
  public static Tensor meanSquare(Tensor input, double divisor, boolean asSum) {
    Tensor x = input.detach();
    int[] all = IntStream.range(0, x.dim()).toArray();
    Tensor result =
        Tape.record(
            MeanSquares.meanSquare(Value.of(x), all, false, divisor, asSum),
            new TensorOp.MeanSquare(x, divisor),
            input);
    return Formulas.meanSquare(result, input, all, false, divisor, 1).reshape();
  }

  /** Zero over zero is zero, for plain tensors too. */
  public static Tensor norm(Tensor input, double p, int[] dims) {
    // Over the largest element, no power leaves the range and the sum keeps its digits.
    Tensor x = input.detach();
    Tensor sizes = x.abs();
    Tensor largest = sizes.amax(dims, true);
    Tensor scaled = divideOrZero(sizes, largest);
    Tensor root = scaled.pow(p).sum(dims, true).pow(1 / p);
    return Tape.record(Value.of(root.mul(largest)), new TensorOp.Norm(x, scaled, root, p), input);
  }

  public static Tensor divideOrZero(Tensor x, Tensor divisor) {
    return x.div(divisor.isSecret() ? divisor : divisor.add(divisor.eq(0)));
  }
}
