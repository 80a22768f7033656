package io.crypten4j.core.spi.words.ring;

/** A strided view of words as a matrix, so that a transpose needs no copy. */
public record Matrix(
    long[] words, int offset, int rows, int columns, int rowStride, int columnStride) {
  /** A row-major matrix that starts at {@code offset}. */
  public static Matrix dense(long[] words, int offset, int rows, int columns) {
    return new Matrix(words, offset, rows, columns, columns, 1);
  }

  /** The same layout from another offset. */
  public Matrix at(int start) {
    return new Matrix(words, start, rows, columns, rowStride, columnStride);
  }

  /** The rows and columns from each first one up to, but without, each end. */
  public Matrix slice(int firstRow, int endRow, int firstColumn, int endColumn) {
    int start = offset + firstRow * rowStride + firstColumn * columnStride;
    return new Matrix(
        words, start, endRow - firstRow, endColumn - firstColumn, rowStride, columnStride);
  }

  public void requireMultipliableBy(Matrix right) {
    if (columns != right.rows) {
      throw new IllegalArgumentException(
          "cannot multiply " + this + " by " + right + "; the inner sizes must be equal");
    }
  }

  public Matrix transposed() {
    return new Matrix(words, offset, columns, rows, columnStride, rowStride);
  }

  @Override
  public String toString() {
    return "Matrix[" + rows + "x" + columns + "]";
  }
}
