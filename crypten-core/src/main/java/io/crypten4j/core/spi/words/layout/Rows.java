package io.crypten4j.core.spi.words.layout;

/** A dense array seen as {@code [outer, count, inner]}, for picking along its middle dimension. */
public record Rows(int outer, int count, int inner) {
  /** The rows that the index names, as {@code [outer, index.length, inner]}. */
  public long[] take(long[] words, int[] index) {
    long[] taken = new long[outer * index.length * inner];
    int at = 0;
    for (int block = 0; block < outer; block++) {
      int base = block * count;
      if (inner == 1) {
        for (int row : index) {
          taken[at++] = words[base + row];
        }
      } else {
        for (int row : index) {
          System.arraycopy(words, (base + row) * inner, taken, at, inner);
          at += inner;
        }
      }
    }
    return taken;
  }

  /** As {@link #take} along a view's dimension, without copying the rest of the view. */
  public long[] takeFromView(long[] storage, Layout view, int dim, int[] index) {
    long[] taken = new long[outer * index.length * inner];
    for (int i = 0; i < index.length; i++) {
      long[] row = view.slice(dim, index[i], 1, 1).read(storage);
      for (int block = 0; block < outer; block++) {
        System.arraycopy(row, block * inner, taken, (block * index.length + i) * inner, inner);
      }
    }
    return taken;
  }

  /**
   * The transpose of {@link #take}: adds each given row to the row of {@code words} that the index
   * names.
   */
  public long[] spread(long[] rows, int[] index, Addition addition, long[] words) {
    int from = 0;
    for (int block = 0; block < outer; block++) {
      int base = block * count;
      if (inner == 1 && addition == Addition.RING) {
        for (int row : index) {
          words[base + row] += rows[from++];
        }
      } else {
        for (int row : index) {
          addition.addRun(rows, from, words, (base + row) * inner, 1, inner);
          from += inner;
        }
      }
    }
    return words;
  }

  /** Each row plus all rows before it. */
  public long[] runningSums(long[] words, Addition addition) {
    long[] sums = words.clone();
    for (int block = 0; block < outer; block++) {
      for (int row = 1; row < count; row++) {
        int at = (block * count + row) * inner;
        addition.addRun(sums, at - inner, sums, at, 1, inner);
      }
    }
    return sums;
  }
}
