package io.crypten4j.autograd.internal.ops;

import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.resources.SizeLimit;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Every pool is a list of windows, each a list of positions in one channel, and a maximum or a
 * mean.
 */
public final class Pools {
  /**
   * The positions of one window, in row-major order.
   *
   * @param count what a mean divides by
   */
  private record Window(int[] positions, long count) {}

  /** From so many elements in all windows, fewer comparisons are worth more rounds. */
  private static final int MANY_ELEMENTS = 1 << 17;

  private final Tensor x;
  private final List<List<Window>> byDimension;
  private final Shape result;

  private Pools(Tensor x, List<List<Window>> byDimension) {
    int first = x.dim() - byDimension.size();
    Shape shape = x.shape();
    for (int d = 0; d < byDimension.size(); d++) {
      shape = shape.with(first + d, byDimension.get(d).size());
    }
    this.x = x;
    this.byDimension = byDimension;
    this.result = shape;
  }

  private Tensor channels() {
    int first = x.dim() - byDimension.size();
    return x.reshape(x.shape().numel(0, first), x.shape().numel(first, x.dim()));
  }

  /** Combines each spatial dimension's windows. */
  private List<Window> windows() {
    List<Window> all = List.of(new Window(new int[] {0}, 1));
    for (int d = 0; d < byDimension.size(); d++) {
      all = cross(all, byDimension.get(d), x.size(x.dim() - byDimension.size() + d));
    }
    return all;
  }

  private static List<Window> cross(List<Window> outer, List<Window> inner, int size) {
    List<Window> crossed = new ArrayList<>();
    for (Window a : outer) {
      for (Window b : inner) {
        int width = b.positions().length;
        int[] positions = new int[a.positions().length * width];
        for (int i = 0; i < positions.length; i++) {
          positions[i] = a.positions()[i / width] * size + b.positions()[i % width];
        }
        crossed.add(new Window(positions, a.count() * b.count()));
      }
    }
    return crossed;
  }

  public static Pools sliding(String name, Tensor x, int dims, PoolOptions options) {
    int[] sizes = Geometry.spatial(Geometry.batched(name, x, dims).shape());
    int[] kernel = Geometry.each(name, "kernel size", options.kernelSize(), dims);
    Geometry moves =
        new Geometry(
                options.stride(),
                options.paddingBefore(),
                options.paddingAfter(),
                options.dilation())
            .resolve(name, dims);
    long[] counts = new long[dims];
    long[] unfolded = new long[1 + 2 * dims];
    unfolded[0] = Math.max(1, x.shape().numel(0, x.dim() - dims));
    for (int d = 0; d < dims; d++) {
      int stride = moves.stride()[d];
      long last =
          Math.floorDiv(
              moves.travel(d, sizes[d], kernel[d]) + (options.ceilMode() ? stride - 1 : 0), stride);
      // Ceil mode never adds a window that starts in the padding.
      last -= options.ceilMode() && last * stride >= (long) sizes[d] + moves.before()[d] ? 1 : 0;
      unfolded[1 + d] = Math.max(1, last + 1);
      unfolded[1 + dims + d] = kernel[d];
      counts[d] = last + 1;
    }
    SizeLimit.check(unfolded);
    List<List<Window>> byDimension = new ArrayList<>();
    for (int d = 0; d < dims; d++) {
      int size = sizes[d];
      int stride = moves.stride()[d];
      int dilation = moves.dilation()[d];
      List<Window> line = new ArrayList<>();
      for (long out = 0; out < counts[d]; out++) {
        long start = out * stride - moves.before()[d];
        long end = (long) size + moves.after()[d];
        long[] covered =
            LongStream.range(0, kernel[d])
                .map(tap -> start + tap * dilation)
                .filter(at -> at < end)
                .toArray();
        int[] inside =
            LongStream.of(covered)
                .filter(at -> at >= 0 && at < size)
                .mapToInt(at -> (int) at)
                .toArray();
        line.add(new Window(inside, options.countIncludePad() ? covered.length : inside.length));
      }
      if (line.isEmpty() || line.stream().anyMatch(window -> window.positions().length == 0)) {
        throw Shapes.mismatch(
            name,
            x.shape(),
            Shape.of(kernel),
            "do not fit: a window would be too large, or hold padding alone");
      }
      byDimension.add(line);
    }
    return new Pools(x, byDimension);
  }

  public static Pools adaptive(String name, Tensor x, int dims, int[] outputSize) {
    int[] sizes = Geometry.spatial(Geometry.batched(name, x, dims).shape());
    int[] outputs =
        Geometry.each(name, "output size", Geometry.atLeast(1, "output size", outputSize), dims);
    List<List<Window>> byDimension = new ArrayList<>();
    for (int d = 0; d < dims; d++) {
      long size = sizes[d];
      int count = outputs[d];
      if (size == 0) {
        throw Shapes.mismatch(
            name, x.shape(), Shape.of(outputs), "do not fit: there is nothing to pool");
      }
      byDimension.add(
          IntStream.range(0, count)
              .mapToObj(
                  out ->
                      IntStream.range(
                              (int) (out * size / count),
                              (int) -Math.floorDiv(-(out + 1) * size, count))
                          .toArray())
              .map(positions -> new Window(positions, positions.length))
              .toList());
    }
    return new Pools(x, byDimension);
  }

  /**
   * Many windows that overlap are pooled along one dimension at a time, the last first, so that the
   * same element wins a tie.
   */
  public Tensor max() {
    long unfolded =
        byDimension.stream().mapToLong(Pools::longest).reduce(result.numel(), (a, b) -> a * b);
    if (unfolded <= MANY_ELEMENTS || unfolded <= x.numel()) {
      return largest(channels(), 1, windows(), false).reshape(result);
    }
    Tensor pooled = x;
    for (int back = 1; back <= byDimension.size(); back++) {
      pooled = largest(pooled, x.dim() - back, byDimension.get(byDimension.size() - back), true);
    }
    return pooled;
  }

  private static int longest(List<Window> windows) {
    return windows.stream().mapToInt(window -> window.positions().length).max().orElseThrow();
  }

  /** With a bye, the last tap of an odd window meets only the winner of the others. */
  private static Tensor largest(Tensor x, int dim, List<Window> windows, boolean bye) {
    int taps = longest(windows);
    if (!bye || taps % 2 == 0 || taps == 1) {
      return taps(x, dim, windows, 0, taps)
          .max(1)
          .values()
          .reshape(x.shape().with(dim, windows.size()));
    }
    Tensor winners = taps(x, dim, windows, 0, taps - 1).max(1).values().unsqueeze(1);
    return Tensor.cat(1, winners, taps(x, dim, windows, taps - 1, 1))
        .max(1)
        .values()
        .reshape(x.shape().with(dim, windows.size()));
  }

  /** Some taps of all windows, along the middle of three dimensions. */
  private static Tensor taps(Tensor x, int dim, List<Window> windows, int first, int count) {
    int[] index = new int[Math.multiplyExact(count, windows.size())];
    for (int out = 0; out < windows.size(); out++) {
      int[] positions = windows.get(out).positions();
      // A short window repeats its first element, whose copies lose the tie.
      for (int tap = first; tap < first + count; tap++) {
        index[(tap - first) * windows.size() + out] = positions[tap < positions.length ? tap : 0];
      }
    }
    return Moves.take(x, dim, index)
        .reshape(
            x.shape().numel(0, dim), count, windows.size() * x.shape().numel(dim + 1, x.dim()));
  }

  public Tensor mean() {
    List<Window> windows = windows();
    int[] sources =
        windows.stream().flatMapToInt(window -> IntStream.of(window.positions())).toArray();
    int[] targets =
        IntStream.range(0, windows.size())
            .flatMap(out -> IntStream.of(windows.get(out).positions()).map(at -> out))
            .toArray();
    Tensor sums = Moves.spread(Moves.take(channels(), 1, sources), 1, targets, windows.size());
    return sums.div(Tensor.ofLongs(windows.stream().mapToLong(Window::count).toArray()))
        .reshape(result);
  }
}
