package io.crypten4j.core.spi.words.kernels.products;

import io.crypten4j.core.spi.words.ring.Matrix;

/**
 * One matrix a group, whose rows and columns may each span several dimensions. That describes an
 * unfolded image without copying it.
 */
record KernelOperand(long[] words, int offset, int groupStride, Axis rows, Axis columns) {
  static KernelOperand of(Matrix matrix) {
    return new KernelOperand(
        matrix.words(),
        matrix.offset(),
        0,
        Axis.of(matrix.rows(), matrix.rowStride()),
        Axis.of(matrix.columns(), matrix.columnStride()));
  }

  KernelOperand transposed() {
    return new KernelOperand(words, offset, groupStride, columns, rows);
  }

  /** Whether the neighbours in a row are nearer in memory than those in a column. */
  boolean isRowMajor() {
    return columns.pitch() <= rows.pitch();
  }

  KernelOperand group(int group) {
    return new KernelOperand(words, start(group), 0, rows, columns);
  }

  int start(int group) {
    return offset + group * groupStride;
  }
}
