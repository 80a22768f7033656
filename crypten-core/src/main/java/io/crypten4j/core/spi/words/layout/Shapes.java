package io.crypten4j.core.spi.words.layout;

import io.crypten4j.core.Shape;
import java.util.Arrays;
import java.util.stream.IntStream;

/** PyTorch's rules for shapes and dimensions. Errors name the operation and the shapes. */
public final class Shapes {
  private Shapes() {}

  public static IllegalArgumentException mismatch(String operation, Shape a, Shape b, String why) {
    return new IllegalArgumentException(operation + ": shapes " + a + " and " + b + " " + why);
  }

  public static Shape broadcast(String operation, Shape a, Shape b) {
    if (a.equals(b)) {
      return a;
    }
    int[] sizes = new int[Math.max(a.rank(), b.rank())];
    for (int back = 1; back <= sizes.length; back++) {
      int left = back <= a.rank() ? a.size(-back) : 1;
      int right = back <= b.rank() ? b.size(-back) : 1;
      if (left != right && left != 1 && right != 1) {
        throw mismatch(operation, a, b, "do not broadcast");
      }
      sizes[sizes.length - back] = left == 1 ? right : left;
    }
    return Shape.of(sizes);
  }

  /** A dimension from 0. Like PyTorch, it lets a scalar have the dimension 0 or -1. */
  public static int dim(String operation, Shape shape, int dim) {
    int rank = Math.max(1, shape.rank());
    if (dim < -rank || dim >= rank) {
      throw new IllegalArgumentException(
          operation + ": shape " + shape + " has no dimension " + dim);
    }
    return dim < 0 ? dim + rank : dim;
  }

  /** Distinct dimensions from 0, in ascending order. None given means all. */
  public static int[] dims(String operation, Shape shape, int... dims) {
    if (dims.length == 0) {
      return IntStream.range(0, shape.rank()).toArray();
    }
    int[] sorted =
        Arrays.stream(dims).map(dim -> dim(operation, shape, dim)).sorted().distinct().toArray();
    if (sorted.length != dims.length) {
      throw new IllegalArgumentException(
          operation + ": " + Arrays.toString(dims) + " repeats a dimension of " + shape);
    }
    return shape.rank() == 0 ? new int[0] : sorted;
  }

  /** The shape with size 1 in the given dimensions. */
  public static Shape collapsed(Shape shape, int... dims) {
    int[] sizes = shape.toArray();
    for (int dim : dims) {
      sizes[dim] = 1;
    }
    return Shape.of(sizes);
  }

  /** The shape without the given dimensions, which are ascending. */
  public static Shape without(Shape shape, int... dims) {
    return Shape.of(
        IntStream.range(0, shape.rank())
            .filter(dim -> Arrays.binarySearch(dims, dim) < 0)
            .map(shape::size)
            .toArray());
  }

  /** The number of elements that a reduction over these dimensions combines into each result. */
  public static int count(Shape shape, int... dims) {
    return Arrays.stream(dims).map(shape::size).reduce(1, (a, b) -> a * b);
  }

  /** The order of dimensions that moves one of them and keeps the others in sequence. */
  public static int[] moving(int rank, int from, int to) {
    int[] order = new int[rank];
    for (int i = 0, next = 0; i < rank; i++) {
      if (i == to) {
        order[i] = from;
      } else {
        next += next == from ? 1 : 0;
        order[i] = next++;
      }
    }
    return order;
  }

  public static Rows rows(Shape shape, int dim) {
    return new Rows(shape.numel(0, dim), shape.size(dim), shape.numel(dim + 1, shape.rank()));
  }

  /** Where Python's {@code start:end:step} along a dimension lies in a dense array. */
  public static Layout slice(Shape shape, int dim, int start, int end, int step) {
    if (step == 0 || shape.rank() == 0) {
      throw new IllegalArgumentException(
          "slice: cannot slice shape " + shape + " with step " + step);
    }
    int axis = dim("slice", shape, dim);
    int size = shape.size(axis);
    int low = step > 0 ? 0 : -1;
    int first = Math.max(low, Math.min(size + low, start < 0 ? start + size : start));
    int stop = Math.max(low, Math.min(size + low, end < 0 ? end + size : end));
    int count = Math.max(0, -Math.floorDiv(first - stop, step));
    return Layout.dense(shape).slice(axis, count == 0 ? 0 : first, count, step);
  }

  /** The shape with one more dimension at its end. */
  public static Shape appended(Shape shape, int size) {
    int[] sizes = Arrays.copyOf(shape.toArray(), shape.rank() + 1);
    sizes[shape.rank()] = size;
    return Shape.of(sizes);
  }
}
