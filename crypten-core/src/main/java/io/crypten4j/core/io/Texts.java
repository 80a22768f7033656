package io.crypten4j.core.io;

import io.crypten4j.core.Shape;
import java.util.List;

/**
 * An array of texts in row-major order, such as a column of categories or of class names. Its
 * {@code toString} shows none of them, since they may be private.
 *
 * @param shape the array's shape
 * @param values one text for each element
 */
public record Texts(Shape shape, List<String> values) {
  /** Copies the list, which must fill the shape. */
  public Texts {
    values = List.copyOf(values);
    if (values.size() != shape.numel()) {
      throw new IllegalArgumentException(
          "shape " + shape + " needs " + shape.numel() + " texts, but there are " + values.size());
    }
  }

  /** A matrix of one column. */
  public static Texts column(String... values) {
    return new Texts(Shape.of(values.length, 1), List.of(values));
  }

  @Override
  public String toString() {
    return "Texts[shape=" + shape + "]";
  }
}
