package io.crypten4j.nn.onnx.internal.disclosure;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.nn.onnx.internal.graph.Constants.Constant;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Signatures;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Recognises values that people write and training does not arrive at. That alone discloses
 * nothing: a role asks for it as well as for a place in the graph.
 */
final class Conventions {
  private static final int LARGEST_COUNT = 32;
  private static final int LARGEST_HEAD = 1024;
  private static final double LARGEST_EPSILON = 1e-2;
  private static final double FLOAT_ERROR = 2e-7;

  /** Numbers from here on stand for infinity. */
  static final double ENDLESS = 1e30;

  private final Set<Long> sizes = new HashSet<>();

  /** Takes the sizes that the others learn in any case. */
  Conventions(GraphProto graph, List<Constant> constants) {
    graph
        .getInputList()
        .forEach(input -> Signatures.sizes(input).forEach(size -> sizes.add((long) size)));
    constants.forEach(
        constant ->
            IntStream.of(constant.values().shape().toArray())
                .forEach(size -> sizes.add((long) size)));
  }

  /** A small count, a power of two, a tensor's size, or the end of the integers. */
  boolean isCommon(double value) {
    double size = Math.abs(value);
    return isPowerOfTwo(size)
        || (isWhole(size)
            && (size <= LARGEST_COUNT || size == Integer.MAX_VALUE || sizes.contains((long) size)));
  }

  /** One common number throughout, or integers that count. */
  boolean isPattern(PlainTensor values) {
    double[] elements = values.toDoubles();
    return DoubleStream.of(elements).allMatch(each -> each == elements[0] && isCommon(each))
        || counts(values);
  }

  static boolean isWhole(double value) {
    return value == Math.rint(value);
  }

  static boolean isNear(double value, double wanted) {
    return Math.abs(value - wanted) <= FLOAT_ERROR * Math.abs(wanted);
  }

  private static boolean isPowerOfTwo(double size) {
    return size > 0 && Double.isFinite(size) && size == Math.scalb(1.0, Math.getExponent(size));
  }

  /** One digit and a power of ten, a power of two, or the end of its type. */
  static boolean isRound(double value, ElementType type) {
    double size = Math.abs(value);
    if (!(size > 0 && size < ENDLESS)) {
      return size >= ENDLESS;
    }
    double rounded = new BigDecimal(size).round(new MathContext(1)).doubleValue();
    return isPowerOfTwo(size)
        || isNear(size, rounded)
        || (type.dtype == DType.REAL
            && (size == type.rounded(rounded) || Double.isInfinite(type.rounded(size * 1.001))));
  }

  static boolean isEpsilon(double value, ElementType type) {
    return value > 0 && value <= LARGEST_EPSILON && isRound(value, type);
  }

  /** One, or one and an epsilon apart as far as a float tells. */
  static boolean isAboutOne(double value, ElementType type) {
    double gap = Math.abs(value - 1);
    return gap <= FLOAT_ERROR
        || (gap <= LARGEST_EPSILON + FLOAT_ERROR
            && Math.abs(gap - new BigDecimal(gap).round(new MathContext(1)).doubleValue())
                <= FLOAT_ERROR / 2)
        || (gap <= LARGEST_EPSILON && type.bytes == 2 && isPowerOfTwo(gap));
  }

  /** Halves, thirds and quarters of small counts. */
  static boolean isExponent(double value) {
    return Math.abs(value) <= 2 * LARGEST_COUNT
        && (isWhole(4 * value) || isNear(3 * value, Math.rint(3 * value)));
  }

  /** Integers that start near zero and move in even steps along each dimension, as positions do. */
  static boolean counts(PlainTensor values) {
    Shape shape = values.shape();
    double[] elements = values.toDoubles();
    if (elements.length < 2 || !isWhole(elements[0]) || Math.abs(elements[0]) > 2) {
      return false;
    }
    for (int dim = 0; dim < shape.rank(); dim++) {
      int size = shape.size(dim);
      int stride = shape.numel(dim + 1, shape.rank());
      double step = size < 2 ? 0 : elements[stride] - elements[0];
      // Any two numbers are a step apart.
      boolean even =
          Math.abs(step) <= 1 || step == stride || (size > 3 && Math.abs(step) <= LARGEST_COUNT);
      if (!isWhole(step)
          || !even
          || IntStream.range(0, elements.length)
              .anyMatch(i -> i / stride % size > 0 && elements[i] - elements[i - stride] != step)) {
        return false;
      }
    }
    return true;
  }

  /** A vector of integers that starts at zero and never falls. */
  static boolean areOffsets(PlainTensor values) {
    if (values.dtype() != DType.INT || values.shape().rank() != 1) {
      return false;
    }
    long[] offsets = values.toLongs();
    return IntStream.range(0, offsets.length)
        .allMatch(i -> i == 0 ? offsets[0] == 0 : offsets[i] >= offsets[i - 1]);
  }

  /** The square root or the fourth root of a size that an attention head may have. */
  static boolean isRootOfHeadSize(double root) {
    return IntStream.of(2, 4)
        .anyMatch(
            power -> {
              double size = Math.rint(Math.pow(root, power));
              return size >= 1 && size <= LARGEST_HEAD && isNear(root, Math.pow(size, 1.0 / power));
            });
  }

  /** Ones on one side of the diagonal and zeros on the other: a causal mask. */
  static boolean isTriangle(PlainTensor values) {
    Shape shape = values.shape();
    if (shape.rank() < 2
        || shape.size(-1) < 2
        || shape.size(-1) != shape.size(-2)
        || shape.numel() == 0) {
      return false;
    }
    if (!elements(values).allMatch(each -> each == 0 || each == 1)) {
      return false;
    }
    int size = shape.size(-1);
    double[] elements = values.toDoubles();
    double below = values.dtype() == DType.BOOL ? elements[0] : 1;
    return IntStream.range(0, elements.length)
        .allMatch(i -> elements[i] == (i % size <= i / size % size ? below : 1 - below));
  }

  /** The one value other than zero that the tensor holds, or else NaN. */
  static double soleValue(PlainTensor values) {
    double[] distinct = elements(values).filter(each -> each != 0).distinct().limit(2).toArray();
    return distinct.length == 1 ? distinct[0] : Double.NaN;
  }

  /** Without a copy, since most tensors are ruled out by their first few elements. */
  static DoubleStream elements(PlainTensor values) {
    LongStream words = LongStream.of(((Plain) values).words());
    return values.dtype() == DType.REAL
        ? words.mapToDouble(Double::longBitsToDouble)
        : words.asDoubleStream();
  }
}
