package io.crypten4j.autograd;

import io.crypten4j.autograd.internal.formula.Formulas;
import io.crypten4j.autograd.internal.graph.Tape;
import io.crypten4j.autograd.internal.graph.TensorOp;
import io.crypten4j.autograd.internal.ops.Moves;
import io.crypten4j.autograd.internal.ops.Spreads;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.ops.MeanSquares;
import io.crypten4j.core.spi.words.layout.Shapes;

/**
 * Spreads and norms of a {@link Tensor}, along the given dimensions or all. Only the values and the
 * result must be in range, and not the squares on the way.
 */
public sealed interface StatisticsOps permits Tensor {
  private Tensor self() {
    return (Tensor) this;
  }

  /** The variance of a sample. */
  default Tensor var(int... dims) {
    return var(dims, 1, false);
  }

  /**
   * The sum of squared deviations over the count less the correction: 1 for a sample, 0 for a
   * population.
   */
  default Tensor var(int[] dims, int correction, boolean keepdim) {
    Tensor x = self().detach();
    int[] axes = Shapes.dims("var", x.shape(), dims);
    double divisor = Spreads.divisor("var", x, axes, correction);
    Tensor result =
        Tape.record(
            MeanSquares.meanSquare(x.data, axes, true, divisor, false),
            new TensorOp.Var(x, axes, divisor),
            self());
    return Moves.reduced(
        Formulas.meanSquare(result, self(), axes, true, divisor, 1), axes, keepdim);
  }

  /** The standard deviation of a sample. */
  default Tensor std(int... dims) {
    return std(dims, 1, false);
  }

  /** The root of {@link #var(int[], int, boolean)}. */
  default Tensor std(int[] dims, int correction, boolean keepdim) {
    int[] axes = Shapes.dims("std", self().shape(), dims);
    return Moves.reduced(
        Spreads.rootMeanSquare(
            self(), axes, true, Spreads.divisor("std", self(), axes, correction)),
        axes,
        keepdim);
  }

  /** The Euclidean norm of all elements. */
  default Tensor norm() {
    return norm(2);
  }

  /**
   * The p-norm, for a positive or infinite p. With a p of 0, the number of elements that are not
   * zero.
   */
  default Tensor norm(double p, int... dims) {
    return norm(p, dims, false);
  }

  /** The p-norm, with or without its dimensions as size 1. */
  default Tensor norm(double p, int[] dims, boolean keepdim) {
    Tensor x = self().to(DType.REAL);
    int[] axes = Shapes.dims("norm", x.shape(), dims);
    if (p == 2) {
      return Moves.reduced(Spreads.rootMeanSquare(x, axes, false, 1), axes, keepdim);
    }
    if (Double.isInfinite(p)) {
      return p > 0 ? x.abs().amax(axes, keepdim) : x.abs().amin(axes, keepdim);
    }
    if (!(p >= 0)) {
      throw new IllegalArgumentException(
          "norm: p is " + p + "; expected 0, a positive number or an infinity");
    }
    if (p == 0 || p == 1) {
      return (p == 0 ? x.ne(0).to(DType.REAL) : x.abs()).sum(axes, keepdim);
    }

    return Moves.reduced(Spreads.norm(x, p, axes), axes, keepdim);
  }

  /** This over its Euclidean norm along a dimension. Zero vectors stay zero. */
  default Tensor normalize(int dim) {
    int[] axis = Shapes.dims("normalize", self().shape(), dim);
    return Spreads.standardise(self(), axis, false, 0)
        .div(Math.sqrt(Shapes.count(self().shape(), axis)));
  }

  /** The cosine of the angle between vectors along a dimension, and zero if either is zero. */
  default Tensor cosineSimilarity(Tensor other, int dim) {
    Shape shape = Shapes.broadcast("cosineSimilarity", self().shape(), other.shape());
    int[] axis = Shapes.dims("cosineSimilarity", shape, dim);
    Tensor a = Spreads.standardise(self().expand(shape), axis, false, 0);
    return a.mul(Spreads.standardise(other.expand(shape), axis, false, 0)).mean(axis);
  }
}
