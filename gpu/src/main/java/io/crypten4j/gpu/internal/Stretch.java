package io.crypten4j.gpu.internal;

import io.crypten4j.core.spi.words.kernels.products.IndexedProduct.Indexed;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;

/** A matrix, and the stretch of its array that a buffer holds. */
record Stretch(Indexed matrix, int from, int count) {
  /** The shortest stretch that holds all its entries. */
  static Stretch tightly(Indexed matrix) {
    long first = 0;
    long last = 0;
    for (int[] table : List.of(matrix.groups(), matrix.rows(), matrix.columns())) {
      IntSummaryStatistics offsets = Arrays.stream(table).summaryStatistics();
      first += offsets.getMin();
      last += offsets.getMax();
    }
    // A device checks no bounds.
    if (first < 0 || last >= matrix.words().length) {
      throw new IllegalArgumentException(
          matrix + " does not lie within its " + matrix.words().length + " words");
    }
    return new Stretch(matrix, (int) first, (int) (last - first + 1));
  }

  Stretch whole() {
    return new Stretch(matrix, 0, matrix.words().length);
  }

  int tableLength() {
    return matrix.groups().length + matrix.rows().length + matrix.columns().length;
  }

  /** Appends its tables, and returns the kernel's description of them. */
  int[] appendTables(IntBuffer tables) {
    int groups = tables.position();
    for (int start : matrix.groups()) {
      tables.put(start - from);
    }
    int rows = tables.position();
    int columns = tables.put(matrix.rows()).position();
    tables.put(matrix.columns());
    return new int[] {
      groups, rows, columns, pitch(matrix.rows()) < pitch(matrix.columns()) ? 1 : 0
    };
  }

  private static int pitch(int[] table) {
    return table.length < 2 ? Integer.MAX_VALUE : Math.abs(table[1] - table[0]);
  }
}
