package io.crypten4j.data.internal.overlap;

import io.crypten4j.data.internal.read.IdKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** One owner's rows by id. An id takes part in the join through its first row. */
final class IdRows {
  private final List<String> keys;
  private final int[] firstRows;

  IdRows(List<String> keys) {
    this.keys = keys;
    Map<String, Integer> seen = new HashMap<>(Map.of(IdKeys.MISSING, keys.size()));
    firstRows =
        IntStream.range(0, keys.size())
            .map(row -> seen.computeIfAbsent(keys.get(row), key -> row))
            .toArray();
  }

  int size() {
    return keys.size();
  }

  boolean hasId(int row) {
    return firstRows[row] < size();
  }

  /** The first row with this row's id, or the number of rows if it has none. */
  int firstRow(int row) {
    return firstRows[row];
  }

  /** The other rows get keys that nobody holds, so the number of distinct ids does not show. */
  List<String> joinKeys() {
    String unique = UUID.randomUUID() + " ";
    return IntStream.range(0, size())
        .mapToObj(row -> firstRows[row] == row ? keys.get(row) : unique + row)
        .toList();
  }
}
