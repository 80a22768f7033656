package io.crypten4j.core.spi.words.layout;

import io.crypten4j.core.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where each element of a shape lies in a flat array. A stride may be zero or negative. */
public record Layout(Shape shape, int[] strides, int offset) {
  public static Layout dense(Shape shape) {
    int[] strides = new int[shape.rank()];
    int stride = 1;
    for (int dim = strides.length - 1; dim >= 0; dim--) {
      strides[dim] = stride;
      stride *= shape.size(dim);
    }
    return new Layout(shape, strides, 0);
  }

  public int numel() {
    return shape.numel();
  }

  /** Whether the elements are exactly the words of an array of this length, in order. */
  public boolean isWhole(int length) {
    if (numel() != length || offset != 0) {
      return false;
    }
    int expected = 1;
    for (int dim = strides.length - 1; dim >= 0 && length > 0; dim--) {
      if (shape.size(dim) != 1 && strides[dim] != expected) {
        return false;
      }
      expected *= shape.size(dim);
    }
    return true;
  }

  public Layout permute(int[] dims) {
    int[] sizes = new int[dims.length];
    int[] moved = new int[dims.length];
    for (int i = 0; i < dims.length; i++) {
      sizes[i] = shape.size(dims[i]);
      moved[i] = strides[dims[i]];
    }
    return new Layout(Shape.of(sizes), moved, offset);
  }

  /** Repeats dimensions of size 1, and adds leading ones. The caller has checked that it can. */
  public Layout expand(Shape target) {
    if (target.equals(shape)) {
      return this;
    }
    int[] expanded = new int[target.rank()];
    int added = target.rank() - shape.rank();
    for (int dim = 0; dim < shape.rank(); dim++) {
      expanded[added + dim] = shape.size(dim) == 1 ? 0 : strides[dim];
    }
    return new Layout(target, expanded, offset);
  }

  /** {@code count} elements along a dimension, {@code step} apart. */
  public Layout slice(int dim, int start, int count, int step) {
    int[] stepped = strides.clone();
    stepped[dim] *= count > 1 ? step : 1;
    return new Layout(shape.with(dim, count), stepped, offset + start * strides[dim]);
  }

  /** The same elements in another shape, or null if no strides can express that. */
  public @Nullable Layout reshape(Shape target) {
    if (numel() == 0) {
      return dense(target);
    }
    RunCursor runs = new RunCursor(this);
    int[] split = new int[target.rank()];
    int run = runs.rank - 1;
    int covered = 1;
    for (int dim = split.length - 1; dim >= 0; dim--) {
      if (covered == runs.sizes[run] && run > 0) {
        run--;
        covered = 1;
      }
      split[dim] = runs.strides[run] * covered;
      covered *= target.size(dim);
      if (runs.sizes[run] % covered != 0) {
        return null;
      }
    }
    return new Layout(target, split, offset);
  }

  public WordSource reader(long[] words) {
    return new StridedReader(this, words);
  }

  /** The elements in order: the array itself if it is just that, so the caller must not write. */
  public long[] read(long[] words) {
    return isWhole(words.length) ? words : reader(words).take(numel());
  }

  /** The transpose of {@link #read}: zeros, plus each of the dense values in its place. */
  public long[] scatter(long[] values, int length, Addition addition) {
    long[] target = new long[length];
    RunCursor runs = new RunCursor(this);
    for (int done = 0; done < values.length; done += runs.length()) {
      addition.addRun(values, done, target, runs.start(), runs.stride(), runs.length());
      runs.advance();
    }
    return target;
  }

  public long fingerprint() {
    return (shape.hashCode() * 0x9E3779B97F4A7C15L + Arrays.hashCode(strides)) * 0xC2B2AE3D27D4EB4FL
        + offset;
  }
}
