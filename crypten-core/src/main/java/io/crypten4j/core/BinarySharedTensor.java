package io.crypten4j.core;

import java.util.Optional;

/**
 * This party's share of a tensor of signed 64-bit words, whose shares combine by XOR. Bitwise
 * operations are cheap here, and arithmetic is dear. Operations broadcast, and a plain operand must
 * be equal at all parties.
 *
 * <p>The words of reals are their fixed-point encodings, and two operands must have the same number
 * of fractional bits. Only this library implements it.
 */
public interface BinarySharedTensor {
  /** The shape, which is public. */
  Shape shape();

  /** Bitwise XOR. It needs no communication. */
  BinarySharedTensor xor(BinarySharedTensor other);

  /** Bitwise XOR with public words. It needs no communication. */
  BinarySharedTensor xor(PlainTensor other);

  /** Bitwise AND, in one round. */
  BinarySharedTensor and(BinarySharedTensor other);

  /** Bitwise AND with public words. It needs no communication. */
  BinarySharedTensor and(PlainTensor other);

  /** Bitwise OR, in one round. */
  BinarySharedTensor or(BinarySharedTensor other);

  /** Bitwise OR with public words. It needs no communication. */
  BinarySharedTensor or(PlainTensor other);

  /** Flips every bit of a word, or negates a boolean. It needs no communication. */
  BinarySharedTensor not();

  /** Java's {@code <<}, by 0 to 63 bits. */
  BinarySharedTensor shiftLeft(int bits);

  /** Java's {@code >>}, by 0 to 63 bits. */
  BinarySharedTensor shiftRight(int bits);

  /** Java's {@code >>>}, by 0 to 63 bits. */
  BinarySharedTensor shiftRightUnsigned(int bits);

  /** The sum, which wraps like Java's. */
  BinarySharedTensor add(BinarySharedTensor other);

  /** The sum with public words. */
  BinarySharedTensor add(PlainTensor other);

  /** The sum over the given dimensions, or over all. */
  BinarySharedTensor sum(int... dims);

  /** 1 where this is less than the other, else 0. Exact for all signed words. */
  BinarySharedTensor lt(BinarySharedTensor other);

  /** 1 where this is at most the other, else 0. */
  default BinarySharedTensor le(BinarySharedTensor other) {
    return other.lt(this).not();
  }

  /** 1 where this is greater than the other, else 0. */
  default BinarySharedTensor gt(BinarySharedTensor other) {
    return other.lt(this);
  }

  /** 1 where this is at least the other, else 0. */
  default BinarySharedTensor ge(BinarySharedTensor other) {
    return lt(other).not();
  }

  /** 1 where the words are equal, else 0. */
  BinarySharedTensor eq(BinarySharedTensor other);

  /** 1 where the words differ, else 0. */
  default BinarySharedTensor ne(BinarySharedTensor other) {
    return eq(other).not();
  }

  /** Public words as an operand for this tensor: in its session, with its fractional bits. */
  BinarySharedTensor constant(PlainTensor words);

  /** This where the condition is not zero, and the other elsewhere. */
  BinarySharedTensor where(BinarySharedTensor condition, BinarySharedTensor other);

  /** The elements {@code start:end:step} along a dimension, as in Python. */
  BinarySharedTensor slice(int dim, int start, int end, int step);

  /** A copy in which {@code source} replaces that slice. */
  BinarySharedTensor sliceScatter(BinarySharedTensor source, int dim, int start, int end, int step);

  /** The same elements in another shape. */
  BinarySharedTensor reshape(Shape shape);

  /** The same elements, shared by addition. */
  ArithmeticSharedTensor toArithmetic();

  /** Discloses the tensor to every party. */
  PlainTensor reveal();

  /** Discloses the tensor to one party. The result is empty at the others, who receive nothing. */
  Optional<PlainTensor> revealTo(Party party);
}
