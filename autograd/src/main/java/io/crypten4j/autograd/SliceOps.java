package io.crypten4j.autograd;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.ops.OneHot;

/** Parts of a {@link Tensor} at public positions. They need no communication. */
public sealed interface SliceOps permits Tensor {
  private Tensor self() {
    return (Tensor) this;
  }

  /** Python's {@code start:end} along a dimension. */
  default Tensor slice(int dim, int start, int end) {
    return slice(dim, start, end, 1);
  }

  /** Python's {@code start:end:step} along a dimension. The step may be negative. */
  default Tensor slice(int dim, int start, int end, int step) {
    return Moves.pick(self(), Shapes.slice(self().shape(), dim, start, end, step));
  }

  /** {@code length} positions along a dimension. */
  default Tensor narrow(int dim, int start, int length) {
    Shape shape = self().shape();
    int size = shape.rank() == 0 ? -1 : shape.size(Shapes.dim("narrow", shape, dim));
    int first = start < 0 ? start + size : start;
    if (first < 0 || length < 0 || length > size - first) {
      throw new IllegalArgumentException(
          "narrow: dimension "
              + dim
              + " of shape "
              + shape
              + " does not have "
              + length
              + " positions from "
              + start);
    }
    return length == size ? self() : slice(dim, first, first + length);
  }

  /** One position along a dimension, which is dropped. */
  default Tensor select(int dim, int index) {
    Shape shape = self().shape();
    int size = shape.rank() == 0 ? 0 : shape.size(Shapes.dim("select", shape, dim));
    if (index < -size || index >= size) {
      throw new IllegalArgumentException(
          "select: dimension " + dim + " of shape " + shape + " has no position " + index);
    }
    return narrow(dim, index, 1).squeeze(dim);
  }

  /** The positions along a dimension that a vector of integers names. */
  default Tensor indexSelect(int dim, Tensor index) {
    if (index.dim() > 1 || self().dim() == 0) {
      throw Shapes.mismatch(
          "indexSelect",
          self().shape(),
          index.shape(),
          "do not fit: the index must be a vector, and the tensor no scalar");
    }
    int axis = Shapes.dim("indexSelect", self().shape(), dim);
    return Moves.take(self(), axis, Moves.indices("indexSelect", index, self().size(axis), false));
  }

  /**
   * Integers as booleans along a new last dimension, true at the position that each names. A secret
   * that names none gives none.
   */
  default Tensor oneHot(int classes) {
    if (classes < 1) {
      throw new IllegalArgumentException(
          "oneHot: the number of classes is " + classes + "; expected at least 1");
    }
    if (!self().isSecret()) {
      Moves.indices("oneHot", self().to(DType.INT), classes, false);
    }
    return Tensor.of(OneHot.of(self().data, classes));
  }
}
