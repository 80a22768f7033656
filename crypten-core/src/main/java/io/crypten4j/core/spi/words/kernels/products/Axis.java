package io.crypten4j.core.spi.words.kernels.products;

import java.util.Arrays;

/** Several strided dimensions of a tensor, counted through as one, the last fastest. */
final class Axis {
  private static final int LEAST_RUN = 8;

  private final int[] sizes;
  private final int[] strides;
  private final int length;

  private Axis(int[] sizes, int[] strides, int length) {
    this.sizes = sizes;
    this.strides = strides;
    this.length = length;
  }

  static Axis of(int size, int stride) {
    return new Axis(new int[] {size}, new int[] {stride}, size);
  }

  /** This axis with a further, faster dimension. */
  Axis by(int size, int stride) {
    if (size == 1) {
      return this;
    }
    int last = sizes.length - 1;
    boolean merges = sizes[last] == 1 || strides[last] == (long) size * stride;
    int rank = merges ? last + 1 : last + 2;
    int[] newSizes = Arrays.copyOf(sizes, rank);
    int[] newStrides = Arrays.copyOf(strides, rank);
    newSizes[rank - 1] = merges ? sizes[last] * size : size;
    newStrides[rank - 1] = stride;
    return new Axis(newSizes, newStrides, Math.multiplyExact(length, size));
  }

  int length() {
    return length;
  }

  /** The distance in memory between most neighbours. */
  int pitch() {
    return Math.abs(strides[strides.length - 1]);
  }

  /** Whether whole vectors of neighbours lie side by side in memory. */
  boolean hasRuns() {
    int last = sizes.length - 1;
    return strides[last] == 1 && sizes[last] >= LEAST_RUN;
  }

  /** Writes {@code base} plus the offsets of {@code count} indices, starting at {@code first}. */
  void offsets(int base, int first, int count, int[] target) {
    int last = sizes.length - 1;
    int stride = strides[last];
    int outer = first / sizes[last];
    int inner = first % sizes[last];
    int at = 0;
    while (at < count) {
      int offset = base + inner * stride + runStart(outer++);
      int end = at + Math.min(count - at, sizes[last] - inner);
      for (; at < end; at++) {
        target[at] = offset;
        offset += stride;
      }
      inner = 0;
    }
  }

  private int runStart(int run) {
    int offset = 0;
    int rest = run;
    for (int d = sizes.length - 2; d > 0; d--) {
      offset += rest % sizes[d] * strides[d];
      rest /= sizes[d];
    }
    return offset + rest * strides[0];
  }
}
