package io.crypten4j.core.spi.words.layout;

/** Walks a layout in row-major order, one evenly spaced run of words at a time. */
final class RunCursor {
  /** The dimensions, with those of size 1 dropped and neighbours merged where they can be. */
  final int[] sizes;

  final int[] strides;
  final int rank;
  private final int[] index;
  private int start;

  RunCursor(Layout layout) {
    int[] shape = layout.shape().toArray();
    sizes = new int[Math.max(1, shape.length)];
    strides = new int[sizes.length];
    int kept = 0;
    for (int dim = 0; dim < shape.length; dim++) {
      int stride = layout.strides()[dim];
      if (shape[dim] == 1) {
        continue;
      }
      if (kept > 0 && strides[kept - 1] == (long) stride * shape[dim]) {
        sizes[kept - 1] *= shape[dim];
      } else {
        sizes[kept++] = shape[dim];
      }
      strides[kept - 1] = stride;
    }
    if (kept == 0) {
      sizes[0] = 1;
      strides[0] = 1;
    }
    rank = Math.max(1, kept);
    index = new int[rank];
    start = layout.offset();
  }

  int start() {
    return start;
  }

  int length() {
    return sizes[rank - 1];
  }

  int stride() {
    return strides[rank - 1];
  }

  void advance() {
    for (int dim = rank - 2; dim >= 0; dim--) {
      start += strides[dim];
      if (++index[dim] < sizes[dim]) {
        return;
      }
      start -= strides[dim] * sizes[dim];
      index[dim] = 0;
    }
  }
}
