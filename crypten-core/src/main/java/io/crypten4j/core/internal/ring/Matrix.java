package io.crypten4j.core.internal.ring;

/** A strided view of words as a matrix, so that a transpose needs no copy. */
public record Matrix(
    long[] words, int offset, int rows, int columns, int rowStride, int columnStride) {
  /** A row-major matrix that starts at {@code offset}. */
  public static Matrix dense(long[] words, int offset, int rows, int columns) {
    return new Matrix(words, offset, rows, columns, columns, 1);
  }

  public Matrix transposed() {
    return new Matrix(words, offset, columns, rows, columnStride, rowStride);
  }

  @Override
  public String toString() {
    return "Matrix[" + rows + "x" + columns + "]";
  }
}
