package io.crypten4j.core.spi.tensor;

import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.fixed.StandIns;
import java.util.Arrays;

/** Between plain numbers and ring elements. Errors give an index, and never a value. */
public final class Encoding {

  private Encoding() {}

  /** An owner's input, as a new array. */
  public static long[] input(Plain values, Planner planner, String owner) {
    long[] words = values.words();
    if (values.dtype() != DType.REAL) {
      return words.clone();
    }
    double limit = Math.scalb(1.0, planner.rangeBits());
    double unit = Math.scalb(1.0, planner.fractionalBits());
    long[] encoded = new long[words.length];
    for (int i = 0; i < words.length; i++) {
      double value = Double.longBitsToDouble(words[i]);
      if (!(Math.abs(value) < limit)) {
        throw refusal("the input of " + owner, values.shape(), i, value, planner.rangeBits());
      }
      encoded[i] = (long) Math.rint(value * unit);
    }
    return encoded;
  }

  /** The words that an owner would share, for a protocol that brings them in by itself. */
  public static long[] input(PlainTensor values, Party owner) {
    return input((Plain) Value.of(values), Context.of(owner.session()).planner(), owner.name());
  }

  /** What rounding to the session's precision takes from each real, in last places. */
  public static float[] remainders(long[] reals, Planner planner) {
    double unit = Math.scalb(1.0, planner.fractionalBits());
    float[] remainders = new float[reals.length];
    for (int i = 0; i < reals.length; i++) {
      double value = Double.longBitsToDouble(reals[i]) * unit;
      remainders[i] = Double.isFinite(value) ? (float) (value - Math.rint(value)) : 0;
    }
    return remainders;
  }

  /** Those remainders as a low limb. */
  public static long[] low(float[] remainders, Planner planner) {
    double unit = Math.scalb(1.0, planner.finestBits() - planner.fractionalBits());
    long[] words = new long[remainders.length];
    Arrays.setAll(words, i -> (long) Math.rint(remainders[i] * unit));
    return words;
  }

  /**
   * A public operand's storage at a scale. Its layout still applies.
   *
   * @param masks whether reals beyond the ring become stand-ins, and are not refused
   */
  public static long[] operand(
      String operation, Plain values, int scale, Planner planner, boolean masks) {
    long[] words = values.storage();
    if (values.dtype() != DType.REAL && scale == 0) {
      return words;
    }
    long[] reals = values.as(DType.REAL).storage();
    double mask = masks && values.dtype() == DType.REAL ? Infinity.least(planner) : Double.NaN;
    double unit = Math.scalb(1.0, scale);
    long[] encoded = new long[words.length];
    for (int i = 0; i < words.length; i++) {
      double value = Double.longBitsToDouble(reals[i]);
      encoded[i] =
          Math.abs(value) >= mask
              ? (long) Math.signum(value) * StandIns.SIZE
              : (long) Math.rint(checked(operation, values, i, value, 62 - scale) * unit);
    }
    return encoded;
  }

  /** A public operand's storage as reals below {@code 2^limitBits}. */
  public static double[] reals(String operation, Plain values, int limitBits) {
    long[] words = values.as(DType.REAL).storage();
    double[] reals = new double[words.length];
    Arrays.setAll(
        reals, i -> checked(operation, values, i, Double.longBitsToDouble(words[i]), limitBits));
    return reals;
  }

  private static double checked(
      String operation, Plain values, int index, double value, int limitBits) {
    if (Math.getExponent(value) >= limitBits) {
      int length = values.storage().length;
      Shape shape = values.layout().isWhole(length) ? values.shape() : Shape.of(length);
      throw refusal(operation + ": the public operand", shape, index, value, limitBits);
    }
    return value;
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
