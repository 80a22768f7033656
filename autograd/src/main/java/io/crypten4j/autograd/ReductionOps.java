package io.crypten4j.autograd;

import io.crypten4j.autograd.internal.formula.Formulas;
import io.crypten4j.autograd.internal.graph.Tape;
import io.crypten4j.autograd.internal.graph.TensorOp;
import io.crypten4j.autograd.internal.ops.Moves;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Types;
import io.crypten4j.core.spi.tensor.ops.Distribution;
import io.crypten4j.core.spi.tensor.ops.MeanSquares;
import io.crypten4j.core.spi.tensor.ops.Movement;
import io.crypten4j.core.spi.words.layout.Shapes;

/** Sums and products along a {@link Tensor}'s dimensions. Where none is given, along all. */
public sealed interface ReductionOps permits Tensor {
  private Tensor self() {
    return (Tensor) this;
  }

  /** The sum. It needs no communication, and at 16 fractional bits may reach 2^46. */
  default Tensor sum(int... dims) {
    return sum(dims, false);
  }

  /** The sum along one dimension. */
  default Tensor sum(int dim, boolean keepdim) {
    return sum(new int[] {dim}, keepdim);
  }

  /** The sum, with or without its dimensions as size 1. */
  default Tensor sum(int[] dims, boolean keepdim) {
    Shape shape = self().shape();
    int[] axes = Shapes.dims("sum", shape, dims);
    return Moves.reduced(
        Formulas.sum(
            Tape.record(Movement.sum(self().data, axes), new TensorOp.Sum(shape), self()),
            self(),
            axes),
        axes,
        keepdim);
  }

  /** The mean, as reals. */
  default Tensor mean(int... dims) {
    return mean(dims, false);
  }

  /** The mean along one dimension. */
  default Tensor mean(int dim, boolean keepdim) {
    return mean(new int[] {dim}, keepdim);
  }

  /** The mean, with or without its dimensions as size 1. */
  default Tensor mean(int[] dims, boolean keepdim) {
    Shape shape = self().shape();
    int[] axes = Shapes.dims("mean", shape, dims);
    int count = Shapes.count(shape, axes);
    if (count == 0 && self().isSecret()) {
      throw new IllegalArgumentException(
          "mean: shape " + self().shape() + " has no elements to average");
    }
    if (!MeanSquares.sumMayWrap(self().data, count)) {
      return sum(dims, keepdim).div(count);
    }
    Tensor mean =
        Tape.record(MeanSquares.mean(self().data, axes), new TensorOp.Mean(shape, count), self());
    return Moves.reduced(Formulas.mean(mean, self(), axes, count), axes, keepdim);
  }

  /** The product of all elements. Its partial products must be in range. */
  default Tensor prod() {
    return self().flatten().prod(0);
  }

  /** The product along one dimension. */
  default Tensor prod(int dim) {
    return prod(dim, false);
  }

  /** The product along one dimension, by halving it until one position is left. */
  default Tensor prod(int dim, boolean keepdim) {
    int axis = Shapes.dim("prod", self().shape(), dim);
    if (self().dim() == 0) {
      return self();
    }
    Tensor rest = self().size(axis) == 0 ? sum(axis, true).add(1) : self();
    for (int size = rest.size(axis); size > 1; size = rest.size(axis)) {
      Tensor pairs = rest.narrow(axis, 0, size / 2).mul(rest.narrow(axis, size / 2, size / 2));
      rest = size % 2 == 0 ? pairs : Tensor.cat(axis, pairs, rest.narrow(axis, size - 1, 1));
    }
    return Moves.reduced(rest.to(Types.widest(DType.INT, rest.dtype())), new int[] {axis}, keepdim);
  }

  /** The running sums along a dimension. */
  default Tensor cumsum(int dim) {
    int axis = Shapes.dim("cumsum", self().shape(), dim);
    if (self().dim() == 0) {
      return sum();
    }
    return Tape.record(Movement.cumsum(self().data, axis), new TensorOp.Cumsum(axis), self());
  }

  /** The logarithm of the sum of exponentials along a dimension. */
  default Tensor logsumexp(int dim) {
    return logsumexp(dim, false);
  }

  /** The logarithm of the sum of exponentials, which need not be in range themselves. */
  default Tensor logsumexp(int dim, boolean keepdim) {
    int axis = Shapes.dim("logsumexp", self().shape(), dim);
    if (self().dim() == 0) {
      return self().to(DType.REAL);
    }
    Distribution distribution = Distribution.of(self().data, axis);
    Tensor result =
        Tape.record(distribution.logSumExp(), new TensorOp.LogSumExp(distribution), self());
    return Moves.reduced(result, new int[] {axis}, keepdim);
  }

  /** Whether any element is true. */
  default Tensor any(int... dims) {
    Shapes.dims("any", self().shape(), dims);
    return self().to(DType.BOOL).sum(dims).gt(0);
  }

  /** Whether every element is true. */
  default Tensor all(int... dims) {
    Shapes.dims("all", self().shape(), dims);
    return self().logicalNot().any(dims).logicalNot();
  }
}
