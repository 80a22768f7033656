package io.crypten4j.data.internal.join;

import io.crypten4j.core.Party;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.read.IdKeys;
import io.crypten4j.data.internal.text.Notes;
import io.crypten4j.data.internal.text.Text;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** One owner's list for a private join: its own spellings, and the keys that are compared. */
final class JoinIds {
  private final List<String> spellings;
  private final List<String> keys;

  /** The rows that have an id. */
  private final int[] present;

  JoinIds(Party owner, List<String> spellings, boolean exact) {
    this.spellings = List.copyOf(spellings);
    keys =
        new IdKeys(
                row -> "index " + row,
                (row, problem) ->
                    new DataException("%s, index %s: %s".formatted(owner.name(), row, problem)),
                "revealExactMatches, as --exact-ids does")
            .of(this.spellings, exact);
    present =
        IntStream.range(0, keys.size()).filter(i -> !keys.get(i).equals(IdKeys.MISSING)).toArray();
    if (present.length < keys.size()) {
      Notes.log(
          "%s: the join leaves out %s whose id is missing"
              .formatted(owner.name(), Text.count(keys.size() - present.length, "row")));
    }
  }

  /** The keys of the rows that have an id. */
  List<String> presentKeys() {
    return keysOf(present);
  }

  /** Every row's key. A row without an id gets one that nobody else holds. */
  List<String> keyOfEachRow() {
    String unique = UUID.randomUUID() + " ";
    return IntStream.range(0, keys.size())
        .mapToObj(row -> keys.get(row).equals(IdKeys.MISSING) ? unique + row : keys.get(row))
        .toList();
  }

  /** The rows at these places of {@link #presentKeys}. */
  int[] rows(int[] places) {
    return Arrays.stream(places).map(place -> present[place]).toArray();
  }

  List<String> keysOf(int[] rows) {
    return Arrays.stream(rows).mapToObj(keys::get).toList();
  }

  int[] sortedBySpelling(int[] rows) {
    return Arrays.stream(rows)
        .boxed()
        .sorted(Comparator.comparing(spellings::get))
        .mapToInt(row -> row)
        .toArray();
  }
}
