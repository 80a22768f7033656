package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.autograd.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Takes a table's rows a batch at a time, which bounds the heap. The sizes follow from shapes
 * alone.
 */
final class RowBatches {
  /**
   * About as many as close a window of the schedule, so that one batch ends before the next begins.
   */
  private static final int WORDS = 1 << 23;

  private RowBatches() {}

  /** The number of rows, which all the matrices must have. */
  static int rows(List<Tensor> matrices) {
    if (matrices.stream().map(matrix -> matrix.size(0)).distinct().count() != 1) {
      throw new IllegalArgumentException("the model's inputs have different numbers of rows");
    }
    return matrices.get(0).size(0);
  }

  /**
   * Joins the batches' results.
   *
   * @param width the words that the work's largest tensor has for each row
   * @param work is given the function that cuts a batch out of a matrix
   */
  static Tensor joined(int rows, int width, Function<UnaryOperator<Tensor>, Tensor> work) {
    int most = Math.max(1, WORDS / width);
    if (rows <= most) {
      return work.apply(all -> all);
    }
    List<Tensor> batches = new ArrayList<>();
    for (int next = 0; next < rows; next += most) {
      int start = next;
      batches.add(work.apply(all -> all.narrow(0, start, Math.min(most, rows - start))));
    }
    return Tensor.cat(0, batches);
  }
}
