package io.crypten4j.nn.onnx.internal.call;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.resources.SizeLimit;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Reads and checks an operator's attributes and settings. */
public final class NodeArguments {
  private NodeArguments() {}

  public static boolean flag(Call call, String attribute, boolean otherwise) {
    return call.integer(attribute, otherwise ? 1 : 0) != 0;
  }

  /** The attribute {@code axis}, counted from the front. */
  public static int axis(Call call, int rank, int otherwise) {
    return axis(call.integer("axis", otherwise), rank);
  }

  public static int axis(long axis, int rank) {
    if (axis < -rank || axis >= rank) {
      throw new IllegalArgumentException(
          "the axis is " + axis + "; expected " + -rank + " to " + (rank - 1));
    }
    return (int) (axis < 0 ? axis + rank : axis);
  }

  /** Distinct axes, counted from the front, in the given order. */
  public static int[] axes(long[] axes, int rank) {
    int[] checked = LongStream.of(axes).mapToInt(axis -> axis(axis, rank)).toArray();
    if (IntStream.of(checked).distinct().count() != checked.length) {
      throw new IllegalArgumentException("the axes " + Arrays.toString(axes) + " name one twice");
    }
    return checked;
  }

  /** The axes from {@code start} up to, not including, {@code end}. */
  public static int[] span(int start, int end) {
    return IntStream.range(start, end).toArray();
  }

  /** Integers that are an input in later opsets, and an attribute in earlier ones. */
  public static long[] list(Call call, int position, String attribute, long... otherwise) {
    return call.hasInput(position)
        ? call.setting(position).toLongs()
        : call.integers(attribute, otherwise);
  }

  /** A public input of one element, as an integer. */
  public static long integer(Call call, int position) {
    long[] values = call.setting(position).toLongs();
    requireLength("input " + position, values.length, 1);
    return values[0];
  }

  public static int[] ints(long... values) {
    return LongStream.of(values).mapToInt(Math::toIntExact).toArray();
  }

  /** A shape that a graph computes, whose sizes may be beyond an int. */
  public static Shape shape(long... sizes) {
    SizeLimit.check(sizes);
    return Shape.of(ints(sizes));
  }

  public static long[] sizes(Tensor x) {
    return IntStream.of(x.shape().toArray()).asLongStream().toArray();
  }

  /** A text attribute that is one of the allowed values, of which the first is the default. */
  public static String choice(Call call, String attribute, String... allowed) {
    String value = call.text(attribute, allowed[0]);
    if (!Arrays.asList(allowed).contains(value)) {
      throw new IllegalArgumentException(
          "its %s is '%s'; expected one of %s"
              .formatted(attribute, value, Arrays.toString(allowed)));
    }
    return value;
  }

  public static void requireLength(String what, int length, long expected) {
    if (length != expected) {
      throw new IllegalArgumentException(
          "its " + what + " has " + length + " values; expected " + expected);
    }
  }

  public static void requireRank(Tensor x, int least, int most) {
    if (x.dim() < least || x.dim() > most) {
      throw new IllegalArgumentException(
          "an input has shape %s; expected %s dimensions"
              .formatted(x.shape(), least == most ? least : least + " to " + most));
    }
  }

  /** Lays a tensor's dimensions along those of another from an axis on, so that it broadcasts. */
  public static Tensor alignedAt(Tensor x, int axis, int rank) {
    Tensor aligned = x;
    while (aligned.dim() < rank - axis) {
      aligned = aligned.unsqueeze(-1);
    }
    return aligned;
  }
}
