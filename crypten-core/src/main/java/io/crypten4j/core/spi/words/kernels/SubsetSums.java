package io.crypten4j.core.spi.words.kernels;

/** The loops over a table whose entries are sums of rows of {@link #WIDTH} words, in plain form. */
class SubsetSums {
  static final int WIDTH = 16;

  /** So many fill half of a small second-level cache. */
  static final int ENTRIES = 2048;

  /** Doubles the entries from {@code start} to {@code end}, by adding the row at {@code end}. */
  void extend(long[] table, int start, int end) {
    int length = end - start;
    for (int j = 0; j < WIDTH; j += 4) {
      long word0 = table[end + j];
      long word1 = table[end + j + 1];
      long word2 = table[end + j + 2];
      long word3 = table[end + j + 3];
      for (int at = start + WIDTH + j; at < end; at += WIDTH) {
        table[at + length] = table[at] + word0;
        table[at + length + 1] = table[at + 1] + word1;
        table[at + length + 2] = table[at + 2] + word2;
        table[at + length + 3] = table[at + 3] + word3;
      }
    }
  }

  /** Overwrites {@code sums} with the sum of the entries that start at the listed places. */
  void sum(long[] table, char[] entries, int from, int count, long[] sums) {
    for (int j = 0; j < WIDTH; j += 8) {
      sumEight(table, entries, from, from + count, sums, j);
    }
  }

  private static void sumEight(long[] table, char[] entries, int from, int to, long[] sums, int j) {
    long sum0 = 0;
    long sum1 = 0;
    long sum2 = 0;
    long sum3 = 0;
    long sum4 = 0;
    long sum5 = 0;
    long sum6 = 0;
    long sum7 = 0;
    for (int digit = from; digit < to; digit++) {
      int at = entries[digit] + j;
      sum0 += table[at];
      sum1 += table[at + 1];
      sum2 += table[at + 2];
      sum3 += table[at + 3];
      sum4 += table[at + 4];
      sum5 += table[at + 5];
      sum6 += table[at + 6];
      sum7 += table[at + 7];
    }
    sums[j] = sum0;
    sums[j + 1] = sum1;
    sums[j + 2] = sum2;
    sums[j + 3] = sum3;
    sums[j + 4] = sum4;
    sums[j + 5] = sum5;
    sums[j + 6] = sum6;
    sums[j + 7] = sum7;
  }
}
