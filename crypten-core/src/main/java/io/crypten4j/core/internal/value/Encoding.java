package io.crypten4j.core.internal.value;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.math.Machine;
import java.util.Arrays;

/** Between plain numbers and ring elements. Errors give an index, and never a value. */
public final class Encoding {
  /** A public number of at least this size can only be meant as a mask or an open bound. */
  private static final double AS_INFINITE = 1e18;

  private Encoding() {}

  /** An owner's input, as a new array. */
  public static long[] input(Plain values, Machine machine, String owner) {
    long[] words = values.words();
    if (values.dtype() != DType.REAL) {
      return words.clone();
    }
    double limit = Math.scalb(1.0, machine.rangeBits());
    double unit = Math.scalb(1.0, machine.fractionalBits());
    long[] encoded = new long[words.length];
    for (int i = 0; i < words.length; i++) {
      double value = Double.longBitsToDouble(words[i]);
      if (!(Math.abs(value) < limit)) {
        throw refusal("the input of " + owner, values.shape(), i, value, machine.rangeBits());
      }
      encoded[i] = (long) Math.rint(value * unit);
    }
    return encoded;
  }

  /** A public operand's storage at a scale. Its layout still applies. */
  public static long[] operand(String operation, Plain values, int scale, Machine machine) {
    long[] words = values.storage();
    if (values.dtype() != DType.REAL && scale == 0) {
      return words;
    }
    double[] reals = reals(operation, values, 62 - scale, machine);
    double unit = Math.scalb(1.0, scale);
    long[] encoded = new long[words.length];
    Arrays.setAll(encoded, i -> (long) Math.rint(reals[i] * unit));
    return encoded;
  }

  /**
   * A public operand's storage as reals below {@code 2^limitBits}, with infinite masks made finite.
   */
  public static double[] reals(String operation, Plain values, int limitBits, Machine machine) {
    long[] words = values.as(DType.REAL).storage();
    // A quarter of the range, so that two masks can be added.
    double mask = Math.scalb(1.0, machine.rangeBits() - 2);
    double limit = Math.scalb(1.0, limitBits);
    double[] reals = new double[words.length];
    for (int i = 0; i < words.length; i++) {
      double value = Double.longBitsToDouble(words[i]);
      reals[i] = Math.abs(value) >= AS_INFINITE ? Math.copySign(mask, value) : value;
      if (!(Math.abs(reals[i]) < limit)) {
        Shape shape =
            values.layout().isWhole(words.length) ? values.shape() : Shape.of(words.length);
        throw refusal(operation + ": the public operand", shape, i, value, limitBits);
      }
    }
    return reals;
  }

  /**
   * A public bound's storage at a scale. One beyond the ring moves to its edge, and compares alike.
   */
  public static long[] bound(String operation, Plain values, int scale) {
    long[] words = values.storage();
    long edge = (1L << 62) - 1;
    if (values.dtype() != DType.REAL && scale == 0) {
      return Arrays.stream(words).map(word -> Math.max(-edge, Math.min(edge, word))).toArray();
    }
    long[] reals = values.as(DType.REAL).storage();
    long[] encoded = new long[words.length];
    for (int i = 0; i < words.length; i++) {
      double value = Double.longBitsToDouble(reals[i]);
      if (Double.isNaN(value)) {
        throw refusal(
            operation + ": the public operand", Shape.of(words.length), i, value, 62 - scale);
      }
      encoded[i] = Math.max(-edge, Math.min(edge, (long) Math.rint(Math.scalb(value, scale))));
    }
    return encoded;
  }

  /** Takes over the array. */
  public static Plain decode(long[] words, Shape shape, DType dtype, int scale) {
    if (dtype != DType.REAL) {
      return Plain.wrap(dtype, shape, words);
    }
    double unit = Math.scalb(1.0, -scale);
    return Plain.reals(shape, words.length, i -> (double) words[i] * unit);
  }

  public static String index(Shape shape, int flat) {
    int[] index = new int[shape.rank()];
    for (int dim = index.length - 1, rest = flat; dim >= 0; rest /= shape.size(dim), dim--) {
      index[dim] = rest % shape.size(dim);
    }
    return Arrays.toString(index);
  }

  private static IllegalArgumentException refusal(
      String what, Shape shape, int flat, double value, int limitBits) {
    String fault =
        Double.isNaN(value) ? "NaN" : Double.isInfinite(value) ? "infinite" : "out of range";
    return new IllegalArgumentException(
        what
            + " is "
            + fault
            + " at index "
            + index(shape, flat)
            + "; reals must be finite and smaller than 2^"
            + limitBits);
  }
}
