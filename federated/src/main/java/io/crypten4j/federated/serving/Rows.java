package io.crypten4j.federated.serving;

import io.crypten4j.federated.internal.wire.ServingShape;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Counts a query's rows from shapes alone. An input's first size is its rows. Any further size that
 * the client chooses could hold rows too, so it multiplies the count, but not beyond the number of
 * values in the answer. The input with the most rows counts.
 */
final class Rows {
  private Rows() {}

  /** What the query costs whatever its answer is. */
  static long atLeast(Terms terms, List<ServingShape> shapes) {
    return of(terms, shapes, 0);
  }

  static long of(Terms terms, List<ServingShape> shapes, long answerValues) {
    long rows = 1;
    for (int i = 0; i < shapes.size(); i++) {
      List<Integer> declared = terms.inputs().get(i).getSizesList();
      List<Integer> sizes = shapes.get(i).getSizesList();
      IntPredicate open = axis -> declared.isEmpty() || declared.get(axis) < 0;
      // A vector of a fixed length is one row of features.
      long first = sizes.isEmpty() || (sizes.size() == 1 && !open.test(0)) ? 1 : sizes.get(0);
      long packed =
          IntStream.range(1, sizes.size())
              .filter(open)
              .mapToLong(sizes::get)
              .reduce(first, (a, b) -> a * b);
      rows = Math.max(rows, Math.max(first, Math.min(packed, answerValues)));
    }
    return rows;
  }
}
