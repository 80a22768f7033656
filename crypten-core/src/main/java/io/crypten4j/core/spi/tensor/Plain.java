package io.crypten4j.core.spi.tensor;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Digest;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** A tensor in the clear. Its words are integers, or the bits of doubles. */
public final class Plain extends Value implements PlainTensor {
  private final DType dtype;
  private final long[] storage;
  private final Layout layout;
  private volatile long contentDigest;

  private Plain(DType dtype, long[] storage, Layout layout) {
    this.dtype = dtype;
    this.storage = storage;
    this.layout = layout;
  }

  /** Takes over the array, which nobody may write to afterwards. */
  public static Plain wrap(DType dtype, Shape shape, long[] words) {
    requireLength(shape, words.length);
    return new Plain(dtype, words, Layout.dense(shape));
  }

  public static Plain reals(Shape shape, int length, IntToDoubleFunction element) {
    return integers(
        DType.REAL, shape, length, i -> Double.doubleToRawLongBits(element.applyAsDouble(i)));
  }

  public static Plain integers(DType dtype, Shape shape, int length, IntToLongFunction element) {
    requireLength(shape, length);
    long[] words = new long[length];
    Arrays.setAll(words, element);
    return wrap(dtype, shape, words);
  }

  public static Plain real(double value) {
    return wrap(DType.REAL, Shape.of(), new long[] {Double.doubleToRawLongBits(value)});
  }

  public static Plain integer(long value) {
    return wrap(DType.INT, Shape.of(), new long[] {value});
  }

  private static void requireLength(Shape shape, int length) {
    if (shape.numel() != length) {
      throw new IllegalArgumentException(
          "shape " + shape + " needs " + shape.numel() + " values, but there are " + length);
    }
  }

  @Override
  public DType dtype() {
    return dtype;
  }

  @Override
  public Layout layout() {
    return layout;
  }

  /** The array that the layout refers to. It must not be written to. */
  public long[] storage() {
    return storage;
  }

  /** The words in row-major order. They must not be written to. */
  public long[] words() {
    return layout.read(storage);
  }

  private Addition addition() {
    return dtype == DType.REAL ? Addition.REAL : Addition.RING;
  }

  @Override
  public Plain view(Layout other) {
    Plain view = new Plain(dtype, storage, other);
    view.contentDigest = contentDigest;
    return view;
  }

  @Override
  public Plain map(Shape shape, DType type, boolean adds, LinearMap.Rearrangement map) {
    return wrap(type, shape, map.apply(List.of(words()), addition()));
  }

  /** The same numbers as another type. Reals round towards zero, and all but zero is true. */
  public Plain as(DType type) {
    if (type == dtype) {
      return this;
    }
    long[] converted = new long[storage.length];
    for (int i = 0; i < converted.length; i++) {
      double value = decode(storage[i]);
      if (type == DType.REAL) {
        converted[i] = Double.doubleToRawLongBits(value);
      } else if (type == DType.BOOL) {
        converted[i] = value != 0 ? 1 : 0;
      } else {
        converted[i] = dtype == DType.REAL ? (long) value : storage[i];
      }
    }
    return new Plain(type, converted, layout);
  }

  public Plain mapReals(DoubleUnaryOperator function) {
    long[] in = as(DType.REAL).words();
    return reals(shape(), in.length, i -> function.applyAsDouble(Double.longBitsToDouble(in[i])));
  }

  /** Combines words elementwise, after broadcasting both to the shape. */
  public Plain zipWords(Plain other, Shape shape, DType type, LongBinaryOperator function) {
    long[] left = layout.expand(shape).read(storage);
    long[] right = other.layout.expand(shape).read(other.storage);
    long[] out = new long[left.length];
    for (int i = 0; i < out.length; i++) {
      out[i] = function.applyAsLong(left[i], right[i]);
    }
    return wrap(type, shape, out);
  }

  public Plain zipReals(Plain other, Shape shape, DoubleBinaryOperator function) {
    return as(DType.REAL)
        .zipWords(
            other.as(DType.REAL),
            shape,
            DType.REAL,
            (a, b) ->
                Double.doubleToRawLongBits(
                    function.applyAsDouble(
                        Double.longBitsToDouble(a), Double.longBitsToDouble(b))));
  }

  private double decode(long word) {
    return dtype == DType.REAL ? Double.longBitsToDouble(word) : (double) word;
  }

  @Override
  public long fingerprint() {
    if (contentDigest == 0) {
      contentDigest = new Digest().add(storage).add(dtype.name().hashCode()).value() | 1;
    }
    return contentDigest + layout.fingerprint();
  }

  @Override
  public double[] toDoubles() {
    long[] words = words();
    double[] values = new double[words.length];
    Arrays.setAll(values, i -> decode(words[i]));
    return values;
  }

  @Override
  public long[] toLongs() {
    return as(DType.INT).words().clone();
  }

  @Override
  public boolean[] toBooleans() {
    long[] words = as(DType.BOOL).words();
    boolean[] values = new boolean[words.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = words[i] != 0;
    }
    return values;
  }

  @Override
  public double get(int... index) {
    Shape shape = shape();
    int at = layout.offset();
    boolean inside = index.length == shape.rank();
    for (int dim = 0; inside && dim < index.length; dim++) {
      inside = index[dim] >= 0 && index[dim] < shape.size(dim);
      at += index[dim] * layout.strides()[dim];
    }
    if (!inside) {
      throw new IllegalArgumentException(
          "get: " + Arrays.toString(index) + " is not an index into shape " + shape);
    }
    return decode(storage[at]);
  }

  @Override
  public double item() {
    if (shape().numel() != 1) {
      throw new IllegalArgumentException(
          "item: shape " + shape() + " has " + shape().numel() + " elements; expected 1");
    }
    return decode(storage[layout.offset()]);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Plain plain
        && dtype == plain.dtype
        && shape().equals(plain.shape())
        && Arrays.equals(words(), plain.words());
  }

  @Override
  public int hashCode() {
    return 31 * shape().hashCode() + Arrays.hashCode(words());
  }

  @Override
  public String toString() {
    return "PlainTensor[" + dtype + ", shape=" + shape() + "]";
  }
}
