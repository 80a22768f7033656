package io.crypten4j.core;

/**
 * An immutable tensor without gradients: a {@link PlainTensor} or an {@link
 * ArithmeticSharedTensor}. Only this library implements it.
 */
public interface TensorValue {
  /** The shape, which is always public. */
  Shape shape();

  /** The type of the elements, which is always public. */
  DType dtype();
}
