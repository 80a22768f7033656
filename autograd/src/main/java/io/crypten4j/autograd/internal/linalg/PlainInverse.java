package io.crypten4j.autograd.internal.linalg;

import io.crypten4j.autograd.Tensor;
import java.util.Arrays;
import java.util.Collections;

/** Gauss and Jordan's elimination, with partial pivoting. */
final class PlainInverse {
  private PlainInverse() {}

  static Tensor of(String name, Tensor matrices) {
    int size = matrices.size(-1);
    double[] values = matrices.plain().toDoubles();
    for (int start = 0; start < values.length; start += size * size) {
      double[][] rows = new double[size][2 * size];
      for (int i = 0; i < size; i++) {
        System.arraycopy(values, start + i * size, rows[i], 0, size);
        rows[i][size + i] = 1;
      }
      for (int column = 0; column < size; column++) {
        eliminate(name, rows, column);
      }
      for (int i = 0; i < size; i++) {
        System.arraycopy(rows[i], size, values, start + i * size, size);
      }
    }
    return Tensor.of(values, matrices.shape());
  }

  private static void eliminate(String name, double[][] rows, int column) {
    int best = column;
    for (int i = column + 1; i < rows.length; i++) {
      best = Math.abs(rows[i][column]) > Math.abs(rows[best][column]) ? i : best;
    }
    double pivot = rows[best][column];
    if (pivot == 0) {
      throw new IllegalArgumentException(name + ": the matrix is singular");
    }
    Collections.swap(Arrays.asList(rows), column, best);
    double[] lead = rows[column];
    Arrays.setAll(lead, j -> lead[j] / pivot);
    for (int i = 0; i < rows.length; i++) {
      double[] row = rows[i];
      double factor = row[column];
      if (i != column) {
        Arrays.setAll(row, j -> row[j] - factor * lead[j]);
      }
    }
  }
}
