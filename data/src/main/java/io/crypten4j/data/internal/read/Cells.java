package io.crypten4j.data.internal.read;

import java.util.Arrays;

/** One column's text, end to end: a string for each cell would take five times the memory. */
final class Cells {
  private final String name;
  private final StringBuilder text = new StringBuilder();
  private int[] starts = new int[16];
  private int size;
  private boolean decimalPoint;

  Cells(String name) {
    this.name = name;
  }

  String name() {
    return name;
  }

  int size() {
    return size;
  }

  void add(String cell) {
    if (size + 1 == starts.length) {
      starts = Arrays.copyOf(starts, size + size / 2 + 2);
    }
    starts[++size] = text.append(cell).length();
  }

  /** Records that the file stored a fraction here as a number, whose point is thus beyond doubt. */
  void markDecimalPoint() {
    decimalPoint = true;
  }

  boolean hasDecimalPoint() {
    return decimalPoint;
  }

  String get(int row) {
    return text.substring(starts[row], starts[row + 1]);
  }

  /** The first row that is not empty, or -1. */
  int firstFilled() {
    for (int row = 0; row < size; row++) {
      if (starts[row + 1] > 0) {
        return row;
      }
    }
    return -1;
  }
}
