package io.crypten4j.core.spi.words.kernels.products;

import java.util.Arrays;

/** A matrix of 0, 1 and -1, which combines rows of words by adding and subtracting them. */
final class Transform {
  static final Transform IDENTITY = of("+");

  private final String[] signs;

  /** For each result, its inputs. Those to subtract come last, and are complemented. */
  private final int[][] terms;

  private Transform(String[] signs) {
    this.signs = signs;
    terms = new int[signs.length][];
    for (int result = 0; result < signs.length; result++) {
      terms[result] = terms(signs[result]);
    }
  }

  /** Reads a word of {@code +}, {@code -} and {@code .} for each result, with at least one plus. */
  static Transform of(String signs) {
    return new Transform(signs.split(" ", -1));
  }

  private static int[] terms(String signs) {
    int[] terms = new int[signs.length()];
    int count = 0;
    for (int at = signs.indexOf('+'); at >= 0; at = signs.indexOf('+', at + 1)) {
      terms[count++] = at;
    }
    for (int at = signs.indexOf('-'); at >= 0; at = signs.indexOf('-', at + 1)) {
      terms[count++] = ~at;
    }
    return Arrays.copyOf(terms, count);
  }

  int inputs() {
    return signs[0].length();
  }

  int results() {
    return signs.length;
  }

  Transform transposed() {
    String[] columns = new String[inputs()];
    for (int input = 0; input < columns.length; input++) {
      StringBuilder column = new StringBuilder();
      for (String row : signs) {
        column.append(row.charAt(input));
      }
      columns[input] = column.toString();
    }
    return new Transform(columns);
  }

  /**
   * One result, from the inputs {@code rows[first]}, {@code rows[first + stride]} and so on. It is
   * in {@code spare}, unless it is just one of them.
   */
  long[] apply(int result, long[][] rows, int first, int stride, long[] spare, int count) {
    int[] inputs = terms[result];
    long[] sum = rows[first + inputs[0] * stride];
    for (int i = 1; i < inputs.length; i++) {
      if (inputs[i] >= 0) {
        WordRows.sum(sum, rows[first + inputs[i] * stride], spare, count);
      } else {
        WordRows.difference(sum, rows[first + ~inputs[i] * stride], spare, count);
      }
      sum = spare;
    }
    return sum;
  }
}
