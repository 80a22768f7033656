package io.crypten4j.data.internal.join;

import java.util.List;
import java.util.stream.IntStream;

/** Neighbouring columns of an owner, which travel in one store. Column 0 is its tag, all zeros. */
record Piece(int first, int width) {
  /** So many columns, and the tag, in pieces of a bounded size. */
  static List<Piece> split(int columns, int rows, int wordsAPiece) {
    int width = Math.max(1, wordsAPiece / Math.max(1, rows));
    return IntStream.iterate(0, first -> first <= columns, first -> first + width)
        .mapToObj(first -> new Piece(first, Math.min(width, columns + 1 - first)))
        .toList();
  }
}
