package io.crypten4j.federated.serving;

import io.crypten4j.federated.internal.wire.ServingInput;
import io.crypten4j.federated.internal.wire.ServingShape;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Counts a query's rows from shapes alone. An input's first size is its rows. Any further size that
 * the client chooses could hold rows too, so it multiplies the count, but not beyond the number of
 * values in the answer. The input with the most rows counts. {@link Pairings} may find more.
 */
final class QueryRows {
  private QueryRows() {}

  /** What the query costs whatever its answer is. */
  static long atLeast(Terms terms, List<ServingShape> shapes) {
    return of(terms, shapes, 0);
  }

  static long of(Terms terms, List<ServingShape> shapes, long answerValues) {
    return ofEach(terms, shapes, answerValues).reduce(1, Math::max);
  }

  static LongStream ofEach(Terms terms, List<ServingShape> shapes, long answerValues) {
    return IntStream.range(0, shapes.size())
        .mapToLong(i -> of(terms.inputs().get(i), shapes.get(i).getSizesList(), answerValues));
  }

  private static long of(ServingInput input, List<Integer> sizes, long answerValues) {
    // A vector of a fixed length is one row of features.
    long first = sizes.isEmpty() || (sizes.size() == 1 && !isOpen(input, 0)) ? 1 : sizes.get(0);
    long packed =
        IntStream.range(1, sizes.size())
            .filter(axis -> isOpen(input, axis))
            .mapToLong(sizes::get)
            .reduce(first, (a, b) -> a * b);
    return Math.max(first, Math.min(packed, answerValues));
  }

  /** Whether the client chooses this size. */
  static boolean isOpen(ServingInput input, int axis) {
    return input.getSizesCount() == 0 || input.getSizes(axis) < 0;
  }
}
