package io.crypten4j.core.spi.words.kernels.products;

/**
 * Loops over rows that each have an array of their own, since only those does the JIT vectorise.
 */
final class WordRows {
  private WordRows() {}

  static void gather(long[] words, int base, int[] offsets, long[] row, int count) {
    for (int j = 0; j < count; j++) {
      row[j] = words[base + offsets[j]];
    }
  }

  /** Adds the row to the words. */
  static void scatter(long[] row, long[] words, int base, int[] offsets, int count) {
    for (int j = 0; j < count; j++) {
      words[base + offsets[j]] += row[j];
    }
  }

  static void sum(long[] a, long[] b, long[] target, int count) {
    for (int j = 0; j < count; j++) {
      target[j] = a[j] + b[j];
    }
  }

  static void difference(long[] a, long[] b, long[] target, int count) {
    for (int j = 0; j < count; j++) {
      target[j] = a[j] - b[j];
    }
  }

  static void addFour(long[] a, long[] b, long[] c, long[] d, long[] target, int count) {
    for (int j = 0; j < count; j++) {
      target[j] += a[j] + b[j] + c[j] + d[j];
    }
  }
}
