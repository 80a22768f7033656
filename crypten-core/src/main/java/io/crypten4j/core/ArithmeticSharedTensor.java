package io.crypten4j.core;

import java.util.Optional;

/**
 * This party's share of a tensor that the parties' shares add up to. Every party must call the same
 * operations in the same order. They broadcast as in PyTorch, and a plain operand must be equal at
 * all parties.
 *
 * <p>This is the layer without gradients, for arithmetic and for conversion to bits. {@code
 * io.crypten4j.autograd.Tensor} wraps it and has every operation. Only this library implements it.
 */
public interface ArithmeticSharedTensor extends TensorValue {
  /** The session that this share belongs to. */
  Session session();

  /** How many bits follow the binary point: 0 for integers and booleans. */
  int fractionalBits();

  /**
   * The same reals with another number of fractional bits, from 0 to 48. More bits leave less
   * range.
   */
  ArithmeticSharedTensor withFractionalBits(int bits);

  /** The elementwise sum. It needs no communication. */
  ArithmeticSharedTensor add(TensorValue other);

  /** The elementwise difference. It needs no communication. */
  ArithmeticSharedTensor sub(TensorValue other);

  /** The elementwise negative. It needs no communication. */
  ArithmeticSharedTensor neg();

  /** The elementwise product. */
  ArithmeticSharedTensor mul(TensorValue other);

  /** The elementwise quotient, as reals. Dividing by a secret zero gives zero. */
  ArithmeticSharedTensor div(TensorValue other);

  /** The product of two matrices, or of batches of them. */
  ArithmeticSharedTensor matmul(TensorValue other);

  /** Secret booleans: where this is less than the other. */
  ArithmeticSharedTensor lt(TensorValue other);

  /** Secret booleans: where this is greater than the other. */
  ArithmeticSharedTensor gt(TensorValue other);

  /** Secret booleans: where this equals the other. */
  ArithmeticSharedTensor eq(TensorValue other);

  /** The elements, with the negative ones replaced by zero. */
  ArithmeticSharedTensor relu();

  /** The exponential, which saturates at the end of the range. */
  ArithmeticSharedTensor exp();

  /** The natural logarithm, and -100 where there is none. */
  ArithmeticSharedTensor log();

  /** One over each element, and zero for zero. */
  ArithmeticSharedTensor reciprocal();

  /** The sum over the given dimensions, or over all. It needs no communication. */
  ArithmeticSharedTensor sum(int... dims);

  /** The largest values along a dimension. */
  ArithmeticSharedTensor max(int dim);

  /** The same elements in another shape. */
  ArithmeticSharedTensor reshape(Shape shape);

  /** The same elements, as 64-bit words that are shared bit by bit. */
  BinarySharedTensor toBinary();

  /** Discloses the tensor to every party. */
  PlainTensor reveal();

  /** Discloses the tensor to one party. The result is empty at the others, who receive nothing. */
  Optional<PlainTensor> revealTo(Party party);
}
