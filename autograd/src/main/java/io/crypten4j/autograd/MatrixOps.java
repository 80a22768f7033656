package io.crypten4j.autograd;

import io.crypten4j.autograd.internal.formula.DotProduct;
import io.crypten4j.autograd.internal.graph.Tape;
import io.crypten4j.autograd.internal.graph.TensorOp;
import io.crypten4j.autograd.internal.linalg.Inverses;
import io.crypten4j.autograd.internal.ops.Moves;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.ops.Products;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.Shapes;

/**
 * Matrix products of a {@link Tensor}. Each result is rounded once, after all its terms are added.
 */
public sealed interface MatrixOps permits Tensor {
  private Tensor self() {
    return (Tensor) this;
  }

  /**
   * PyTorch's product of vectors, matrices or batches of matrices, whose batch dimensions
   * broadcast.
   */
  default Tensor matmul(Tensor other) {
    Tensor a = self();
    if (a.dim() == 0 || other.dim() == 0 || a.size(-1) != other.size(other.dim() == 1 ? 0 : -2)) {
      throw Shapes.mismatch(
          "matmul",
          a.shape(),
          other.shape(),
          "cannot be multiplied: their inner sizes must be equal");
    }
    if (other.dim() == 1) {
      return matmul(other.unsqueeze(1)).squeeze(-1);
    }
    if (other.dim() == 2 && a.dim() != 2) {
      // One tall product is faster than a batch, and its gradient is rounded only once.
      Tensor rows = a.reshape(a.shape().numel(0, a.dim() - 1), a.size(-1));
      return rows.matmul(other).reshape(a.shape().with(-1, other.size(1)));
    }
    if (a.dim() == 1) {
      return a.unsqueeze(0).matmul(other).squeeze(-2);
    }
    Tensor left = a.detach();
    Tensor right = other.detach();
    return Tape.record(
        Products.matmul(left.data, right.data),
        new TensorOp.Matmul(Tape.savedFor(other, left), Tape.savedFor(a, right)),
        a,
        other);
  }

  /** {@code x W^T}, for a weight of shape {@code [out, in]}. */
  default Tensor linear(Tensor weight) {
    if (weight.dim() < 1
        || weight.dim() > 2
        || self().dim() == 0
        || self().size(-1) != weight.size(-1)) {
      throw Shapes.mismatch(
          "linear",
          self().shape(),
          weight.shape(),
          "do not fit: the weight must be [out, in], and the input [..., in]");
    }
    return matmul(weight.t());
  }

  /** {@code x W^T + b}, for a weight of shape {@code [out, in]}. */
  default Tensor linear(Tensor weight, Tensor bias) {
    if (weight.dim() == 2
        && bias.dim() > 0
        && bias.size(-1) != 1
        && bias.size(-1) != weight.size(0)) {
      throw Shapes.mismatch(
          "linear",
          weight.shape(),
          bias.shape(),
          "do not fit: the weight must be [out, in], and the bias [out]");
    }
    return linear(weight).add(bias);
  }

  /** The inner product of two vectors. */
  default Tensor dot(Tensor other) {
    if (self().dim() != 1 || !self().shape().equals(other.shape())) {
      throw Shapes.mismatch(
          "dot", self().shape(), other.shape(), "are not two vectors of one length");
    }
    return DotProduct.markSum(matmul(other), self(), other);
  }

  /** The outer product of two vectors. */
  default Tensor outer(Tensor other) {
    if (self().dim() != 1 || other.dim() != 1) {
      throw Shapes.mismatch("outer", self().shape(), other.shape(), "are not two vectors");
    }
    return self().unsqueeze(1).mul(other);
  }

  /**
   * The inverse of a square matrix, or of each in a batch. A plain matrix that is singular is
   * refused. A secret one that is singular, or whose condition number is above about 10,000 once
   * its rows and columns are scaled, counts as an overflow: revealing what depends on it throws
   * {@link io.crypten4j.core.OverflowException}.
   */
  default Tensor inverse() {
    return Inverses.inverse("inverse", self());
  }

  /**
   * The {@code x} for which {@code matmul(x)} is {@code b}, with the limits of {@link #inverse}. As
   * in PyTorch's {@code linalg.solve}, {@code b} is vectors if it has one dimension or this shape
   * without the last, and otherwise matrices, whose batch dimensions broadcast.
   */
  default Tensor solve(Tensor b) {
    return Inverses.solve(self(), b);
  }

  /** The sum of a matrix's diagonal. */
  default Tensor trace() {
    Tensor x = self();
    if (x.dim() != 2) {
      throw new IllegalArgumentException("trace: shape " + x.shape() + " is not a matrix");
    }
    return Moves.pick(
            x, new Layout(Shape.of(Math.min(x.size(0), x.size(1))), new int[] {x.size(1) + 1}, 0))
        .sum();
  }
}
