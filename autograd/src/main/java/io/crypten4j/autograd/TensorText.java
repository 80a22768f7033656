package io.crypten4j.autograd;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/** A plain tensor's values as nested rows, for people to read. */
final class TensorText {
  private static final int MOST_SHOWN_IN_FULL = 1000;
  private static final int SHOWN_AT_EACH_END = 3;

  private TensorText() {}

  static String of(PlainTensor tensor) {
    Shape shape = tensor.shape();
    return shape.numel() == 0 ? "[]" : rows(shape, elements(tensor), 0, 0);
  }

  private static IntFunction<String> elements(PlainTensor tensor) {
    return switch (tensor.dtype()) {
      case REAL -> {
        double[] values = tensor.toDoubles();
        yield i -> real(values[i]);
      }
      case INT -> {
        long[] values = tensor.toLongs();
        yield i -> Long.toString(values[i]);
      }
      case BOOL -> {
        boolean[] values = tensor.toBooleans();
        yield i -> Boolean.toString(values[i]);
      }
    };
  }

  private static String real(double value) {
    double size = Math.abs(value);
    boolean moderate = size == 0 || (size >= 1e-4 && size < 1e8);
    return String.format(Locale.ROOT, moderate ? "%.4f" : "%.4e", value);
  }

  /** One part of the tensor, by its row-major position among those that start at this dimension. */
  private static String rows(Shape shape, IntFunction<String> elements, int dim, int position) {
    if (dim == shape.rank()) {
      return elements.apply(position);
    }
    int size = shape.size(dim);
    int inner = shape.rank() - 1 - dim;
    StringJoiner text =
        new StringJoiner(
            inner == 0 ? ", " : "," + "\n".repeat(inner) + " ".repeat(dim + 1), "[", "]");
    boolean cut = shape.numel() > MOST_SHOWN_IN_FULL && size > 2 * SHOWN_AT_EACH_END;
    for (int i = 0; i < (cut ? SHOWN_AT_EACH_END : size); i++) {
      text.add(rows(shape, elements, dim + 1, position * size + i));
    }
    if (cut) {
      text.add("...");
      for (int i = size - SHOWN_AT_EACH_END; i < size; i++) {
        text.add(rows(shape, elements, dim + 1, position * size + i));
      }
    }
    return text.toString();
  }
}
