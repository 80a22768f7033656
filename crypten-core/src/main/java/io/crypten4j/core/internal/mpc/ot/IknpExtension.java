package io.crypten4j.core.internal.mpc.ot;

import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.BitPlanes;

/**
 * IKNP's extension of the base transfers to any number, for 128 bits each. The chooser ends with
 * one key for each transfer. The sender's key is the same if the choice was 0, and differs by its
 * own secret {@link #difference} if it was 1.
 */
record IknpExtension(BaseOt base) {
  /**
   * The chooser's side.
   *
   * @param matrix for the sender: 128 columns, each the packed choices under two pads
   * @param keys two words for each transfer
   */
  record Chosen(long[] matrix, long[] keys) {}

  Chosen choose(long batchId, long[] choices) {
    int words = choices.length;
    long[] own = new long[BaseOt.COUNT * words];
    long[] matrix = new long[own.length];
    long[] column = new long[words];
    for (int i = 0; i < BaseOt.COUNT; i++) {
      base.offered().get(i)[0].stream(batchId).next(column, words);
      System.arraycopy(column, 0, own, i * words, words);
      System.arraycopy(column, 0, matrix, i * words, words);
      base.offered().get(i)[1].stream(batchId).next(column, words);
      Addition.XOR.addRun(choices, 0, column, 0, 1, words);
      Addition.XOR.addRun(column, 0, matrix, i * words, 1, words);
    }
    return new Chosen(matrix, rows(own, words));
  }

  /** The sender's keys for a choice of 0. It overwrites the matrix. */
  long[] answer(long batchId, long[] matrix) {
    int words = matrix.length / BaseOt.COUNT;
    long[] column = new long[words];
    for (int i = 0; i < BaseOt.COUNT; i++) {
      base.chosen().get(i).stream(batchId).next(column, words);
      long keep = -((base.choices()[i >>> 6] >>> i) & 1);
      for (int word = 0; word < words; word++) {
        matrix[i * words + word] = (matrix[i * words + word] & keep) ^ column[word];
      }
    }
    return rows(matrix, words);
  }

  long[] difference() {
    return base.choices();
  }

  private static long[] rows(long[] columns, int words) {
    long[] rows = new long[columns.length];
    long[] square = new long[64];
    long[] transposed = new long[64];
    for (int word = 0; word < words; word++) {
      for (int half = 0; half < 2; half++) {
        for (int i = 0; i < 64; i++) {
          square[i] = columns[(64 * half + i) * words + word];
        }
        BitPlanes.slice(square, 0, 64, 0, transposed);
        for (int j = 0; j < 64; j++) {
          rows[2 * (64 * word + j) + half] = transposed[j];
        }
      }
    }
    return rows;
  }
}
