package io.crypten4j.core;

/**
 * The immutable values of a {@link PlainTensor}, an {@link ArithmeticSharedTensor} or an {@code
 * io.crypten4j.autograd.Tensor}. No gradient flows through a parameter of this type. Only this
 * library implements it.
 */
public interface TensorValue {
  /** The shape, which is always public. */
  Shape shape();

  /** The type of the elements, which is always public. */
  DType dtype();

  /** Whether this is a share, and not values in the clear. */
  boolean isSecret();

  /**
   * The values of a plain tensor.
   *
   * @throws IllegalStateException if it is secret
   */
  PlainTensor plain();

  /**
   * This party's share of a secret tensor.
   *
   * @throws IllegalStateException if it is plain
   */
  ArithmeticSharedTensor shared();
}
