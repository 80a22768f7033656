package io.crypten4j.core.internal.ring;

/**
 * One matrix a group, whose rows and columns may each span several dimensions. That describes an
 * unfolded image without copying it.
 */
record Operand(long[] words, int offset, int groupStride, Axis rows, Axis columns) {
  static Operand of(Matrix matrix) {
    return new Operand(
        matrix.words(),
        matrix.offset(),
        0,
        Axis.of(matrix.rows(), matrix.rowStride()),
        Axis.of(matrix.columns(), matrix.columnStride()));
  }

  Operand transposed() {
    return new Operand(words, offset, groupStride, columns, rows);
  }

  int start(int group) {
    return offset + group * groupStride;
  }
}
