package io.crypten4j.core.internal.protocol.dealer;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Layout;
import io.crypten4j.core.internal.protocol.Masked.Mask;
import java.util.Arrays;

/**
 * The arguments of a request, as a list of numbers: ids, sizes and an operation's own constants.
 */
final class Arguments {
  private long[] words = new long[16];
  private int size;

  Arguments add(long... values) {
    if (size + values.length > words.length) {
      words = Arrays.copyOf(words, 2 * (size + values.length));
    }
    System.arraycopy(values, 0, words, size, values.length);
    size += values.length;
    return this;
  }

  Arguments add(Mask mask) {
    return add(mask.id(), mask.minusId());
  }

  Arguments add(Layout layout) {
    return addList(layout.shape().toArray()).addList(layout.strides());
  }

  Arguments addList(int[] values) {
    add(values.length);
    for (int value : values) {
      add(value);
    }
    return this;
  }

  long[] toArray() {
    return Arrays.copyOf(words, size);
  }

  /** Reads the arguments back, in the order in which they were added. */
  static final class Reader {
    private final long[] words;
    private int at;

    Reader(long[] words) {
      this.words = words;
    }

    long word() {
      if (at == words.length) {
        throw new IllegalArgumentException("a request has too few arguments");
      }
      return words[at++];
    }

    int integer() {
      return Math.toIntExact(word());
    }

    int integer(int min, int max) {
      long value = word();
      if (value < min || value > max) {
        throw new IllegalArgumentException(
            "a request has " + value + " where " + min + " to " + max + " is allowed");
      }
      return (int) value;
    }

    int length() {
      return integer(0, Integer.MAX_VALUE);
    }

    /** The number of items that follow, each of at least one word. */
    int count() {
      return integer(0, words.length - at);
    }

    Mask mask() {
      return new Mask(word(), word());
    }

    int[] list() {
      int[] values = new int[count()];
      Arrays.setAll(values, i -> integer());
      return values;
    }

    Layout layout() {
      return new Layout(Shape.of(list()), list(), 0);
    }
  }
}
