package io.crypten4j.data.internal.overlap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.Text;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The groups of the anchor's rows, each in a slot. The number of slots follows from that of the
 * rows. Slot 0 is never released: it has the rows without a group, and the groups that have too few
 * ids even before the join.
 */
final class Groups {
  /** Every name travels in this many words, so that no length shows. */
  static final int NAME_WORDS = 32;

  private static final int NAME_BYTES = NAME_WORDS * Long.BYTES;
  private static final String ALL = "all";

  private final List<String> names = new ArrayList<>(List.of(""));
  private final int[] slotOfRow;
  private final int[] rowsOfSlot;

  private Groups(IdRows ids, List<String> cells) {
    Map<String, List<Integer>> rowsByGroup =
        IntStream.range(0, ids.size())
            .filter(row -> ids.hasId(row) && !Text.isMissing(cells.get(row)))
            .boxed()
            .collect(
                Collectors.groupingBy(
                    row -> Text.category(cells.get(row)), TreeMap::new, Collectors.toList()));
    slotOfRow = new int[ids.size()];
    for (List<Integer> rows : rowsByGroup.values()) {
      if (rows.stream().map(ids::firstRow).distinct().count() >= Suppression.MIN_IDS) {
        rows.forEach(row -> slotOfRow[row] = names.size());
        names.add(cells.get(rows.get(0)));
      }
    }
    rowsOfSlot = new int[slots(ids.size())];
    IntStream.range(0, ids.size()).filter(ids::hasId).forEach(row -> rowsOfSlot[slotOfRow[row]]++);
  }

  /** All rows in one group. */
  static Groups single(IdRows ids) {
    return new Groups(ids, Collections.nCopies(ids.size(), ALL));
  }

  static Groups by(CsvTable table, String column, IdRows ids, Consumer<String> notes) {
    List<String> cells = table.text(column);
    for (int row = 0; row < cells.size(); row++) {
      if (cells.get(row).getBytes(UTF_8).length > NAME_BYTES) {
        throw table.error(
            row,
            column,
            "a group's name is too long; the limit is " + NAME_BYTES + " bytes of UTF-8");
      }
    }
    long missing = cells.stream().filter(Text::isMissing).count();
    String merged = Text.mergedSpellings(cells);
    if (missing > 0 || !merged.isEmpty()) {
      notes.accept(
          table.about(
              column, "left out " + Text.count(missing, "row") + " without a group" + merged));
    }
    return new Groups(ids, cells);
  }

  static int slots(int rows) {
    return 1 + rows / Suppression.MIN_IDS;
  }

  int slot(int row) {
    return slotOfRow[row];
  }

  /** The number of rows in this row's slot. */
  int sizeAround(int row) {
    return rowsOfSlot[slotOfRow[row]];
  }

  /** 1 for each slot that has rows, and 0 for the padding. */
  long[] used() {
    return Arrays.stream(rowsOfSlot).mapToLong(Integer::signum).toArray();
  }

  /** Each slot's name, filled with zeros, which no cell holds. */
  long[] nameWords() {
    ByteBuffer bytes = ByteBuffer.allocate(rowsOfSlot.length * NAME_BYTES);
    for (int slot = 0; slot < names.size(); slot++) {
      bytes.put(slot * NAME_BYTES, names.get(slot).getBytes(UTF_8));
    }
    long[] words = new long[rowsOfSlot.length * NAME_WORDS];
    bytes.asLongBuffer().get(words);
    return words;
  }

  static String name(long[] words) {
    ByteBuffer bytes = ByteBuffer.allocate(NAME_BYTES);
    bytes.asLongBuffer().put(words);
    return new String(bytes.array(), UTF_8).replace("\0", "");
  }
}
