package io.crypten4j.autograd.internal.graph;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Distribution;
import io.crypten4j.core.spi.tensor.ops.Selection;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Every differentiable operation, with what its gradient rule needs: often the operand {@code x} or
 * the result {@code y}, detached. A null is a value that only an operand without a gradient would
 * need. All other methods of a tensor are made of these.
 */
public sealed interface TensorOp {
  /** Such as {@code leakyRelu}. */
  default String name() {
    String type = getClass().getSimpleName();
    return Character.toLowerCase(type.charAt(0)) + type.substring(1);
  }

  /** An elementwise function's public arguments, or a softmax's dimension. */
  default List<Double> settings() {
    return List.of();
  }

  // Arithmetic

  /** The same numbers, with other digits or by another way. */
  record Identity() implements TensorOp {}

  record Add() implements TensorOp {}

  record Sub() implements TensorOp {}

  record Mul(@Nullable Tensor a, @Nullable Tensor b) implements TensorOp {}

  record Div(Tensor divisor, @Nullable Tensor y) implements TensorOp {}

  record Square(Tensor x) implements TensorOp {}

  record Floor() implements TensorOp {}

  record Matmul(@Nullable Tensor a, @Nullable Tensor b) implements TensorOp {}

  record Inverse(Tensor y) implements TensorOp {}

  record Convolution(
      ConvGeometry geometry, boolean transposed, @Nullable Tensor x, @Nullable Tensor weight)
      implements TensorOp {}

  // Functions

  record Exp(Tensor y) implements TensorOp {}

  record Log(Tensor x) implements TensorOp {}

  record Reciprocal(Tensor y) implements TensorOp {}

  record Sqrt(Tensor x) implements TensorOp {}

  record Rsqrt(Tensor y) implements TensorOp {}

  record Sin(Tensor x) implements TensorOp {}

  record Cos(Tensor x) implements TensorOp {}

  record Erf(Value x) implements TensorOp {}

  record Pow(Tensor x, double exponent) implements TensorOp {
    @Override
    public List<Double> settings() {
      return List.of(exponent);
    }
  }

  // Activations

  record Relu(Tensor positive) implements TensorOp {}

  record LeakyRelu(Tensor positive, double slope) implements TensorOp {
    @Override
    public List<Double> settings() {
      return List.of(slope);
    }
  }

  record Elu(Tensor positive, Tensor exp, double alpha) implements TensorOp {
    @Override
    public List<Double> settings() {
      return List.of(alpha);
    }
  }

  record Selu(Elu elu, double scale) implements TensorOp {}

  record Hardtanh(Tensor inside, double min, double max) implements TensorOp {
    @Override
    public List<Double> settings() {
      return List.of(min, max);
    }
  }

  record Hardsigmoid(Tensor inside) implements TensorOp {}

  record Hardswish(Tensor inside, Tensor above, Tensor middle, Tensor shifted)
      implements TensorOp {}

  record Sigmoid(Tensor y) implements TensorOp {}

  record LogSigmoid(Value negated) implements TensorOp {}

  record Tanh(Tensor y) implements TensorOp {}

  record Gelu(Value x) implements TensorOp {}

  record GeluTanh(Value x) implements TensorOp {}

  record Silu(Value x) implements TensorOp {}

  record Softplus(Value x) implements TensorOp {}

  record Softmax(Tensor y, int axis) implements TensorOp {
    @Override
    public List<Double> settings() {
      return List.of((double) axis);
    }
  }

  record LogSoftmax(Distribution distribution, int axis) implements TensorOp {
    @Override
    public List<Double> settings() {
      return List.of((double) axis);
    }
  }

  // Choices

  record Where(Tensor condition) implements TensorOp {}

  record Keep(Tensor condition) implements TensorOp {}

  record Sign() implements TensorOp {}

  record Abs(Tensor x, Tensor negative) implements TensorOp {}

  record Maximum(Tensor firstWins, Supplier<Tensor> secondWins) implements TensorOp {}

  record Minimum(Tensor firstWins, Supplier<Tensor> secondWins) implements TensorOp {}

  record Clamp(Tensor inside, double min, double max) implements TensorOp {
    @Override
    public List<Double> settings() {
      return List.of(min, max);
    }
  }

  /** The largest along a dimension, or a sort. */
  record Select(Selection selection) implements TensorOp {}

  record Amax(Tensor x, Tensor y, int[] dims) implements TensorOp {}

  record Amin(Tensor x, Tensor y, int[] dims) implements TensorOp {}

  // Moves

  record Reshape(Shape before) implements TensorOp {}

  record Permute(int[] dims) implements TensorOp {}

  record Expand() implements TensorOp {}

  record Pick(Layout part, Shape whole) implements TensorOp {}

  record Place(Layout part) implements TensorOp {}

  record Take(int dim, int[] index, int size) implements TensorOp {}

  record Spread(int dim, int[] index) implements TensorOp {}

  /** Each part lies between two bounds. */
  record Cat(int dim, int[] bounds) implements TensorOp {}

  record Shuffle(UnaryOperator<Tensor> undo) implements TensorOp {}

  // Reductions

  record Sum(Shape before) implements TensorOp {}

  record Mean(Shape before, int count) implements TensorOp {}

  record Cumsum(int dim) implements TensorOp {}

  record LogSumExp(Distribution distribution) implements TensorOp {}

  record Var(Tensor x, int[] dims, double divisor) implements TensorOp {}

  record MeanSquare(Tensor x, double divisor) implements TensorOp {}

  record RootMeanSquare(Tensor x, int[] dims, boolean centred, double root) implements TensorOp {}

  record Standardize(Tensor y, UnaryOperator<Value> divide, int[] dims, boolean centred)
      implements TensorOp {}

  /** The sizes and their norm are both over the largest size. */
  record Norm(Tensor x, Tensor scaled, Tensor root, double p) implements TensorOp {}

  // Losses

  record CrossEntropy(Distribution distribution, Tensor logs, Tensor target, int dim, boolean soft)
      implements TensorOp {}

  record BinaryCrossEntropy(Tensor p, Tensor q, Tensor target, Tensor logOdds)
      implements TensorOp {}

  record BinaryCrossEntropyWithLogits(Tensor x, Tensor target) implements TensorOp {}

  /** A logarithm whose gradient stays finite at zero. */
  record LogProbability(Tensor p) implements TensorOp {}

  record Huber(Tensor slope) implements TensorOp {}

  record SmoothL1(Tensor slope) implements TensorOp {}

  // Parts of whole functions

  /** {@code x exp(logarithm)}. */
  record TimesExp(Value logarithm, @Nullable Tensor y, boolean mayDivideByZero)
      implements TensorOp {}

  /** {@code x gain exp(inverse)}, where the logarithm is that of the factor's size. */
  record TimesGain(
      Tensor x, Tensor gain, Tensor inverse, Tensor logarithm, Tensor y, boolean mayDivideByZero)
      implements TensorOp {}

  record LogAddExp(Tensor a, Tensor b, Tensor y) implements TensorOp {}

  /** Like {@link LogSumExp}, but a tiny term's gradient keeps its digits. */
  record LogSum(Tensor terms, Tensor y) implements TensorOp {}

  record LogSumOfSquares(Tensor x, int[] dims, boolean centred, Tensor y) implements TensorOp {}

  /** Sums of products, times {@code exp(logarithm)}. */
  record ScaledDot(Scaled a, Scaled b, Tensor logarithm, Tensor y, boolean mayDivideByZero)
      implements TensorOp {
    /** An operand is the vector times the exponential of its scale. */
    public record Scaled(Tensor vector, Tensor logScale, double length) {}
  }
}
