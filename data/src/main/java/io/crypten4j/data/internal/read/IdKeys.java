package io.crypten4j.data.internal.read;

import io.crypten4j.data.DataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Turns one owner's ids into the keys that are compared, and checks that they are distinct.
 *
 * @param place names a row, such as "line 3"
 * @param error makes the refusal of a row
 * @param exactWay names the way to compare ids as they are written
 */
public record IdKeys(
    IntFunction<String> place, BiFunction<Integer, String, DataException> error, String exactWay) {
  /** Parts the cells of an id of several columns. A table's cells hold no tab. */
  public static final String SEPARATOR = "\t";

  /** The key of a row without an id. */
  public static final String MISSING = "";

  private static final Pattern LONG_NUMBER = Pattern.compile("[1-9]\\d{15,}");
  private static final Pattern FIFTEEN_DIGITS = Pattern.compile("\\d{15}0+");
  private static final int TOO_MANY_FOR_CHANCE = 10;

  List<String> withRepeats(List<String> ids, boolean exact) {
    return exact ? ids.stream().map(IdKeys::exactKey).toList() : normalised(ids);
  }

  public List<String> of(List<String> ids, boolean exact) {
    List<String> keys = withRepeats(ids, exact);
    Map<String, Integer> seen = new HashMap<>();
    for (int row = 0; row < keys.size(); row++) {
      Integer earlier = keys.get(row).equals(MISSING) ? null : seen.put(keys.get(row), row);
      if (earlier != null) {
        throw error.apply(
            row,
            ids.get(row).equals(ids.get(earlier))
                ? "the id repeats that of %s; each row needs its own, which may span several columns"
                    .formatted(place.apply(earlier))
                : ("the id differs from that of %s only in spelling, such as letter case or leading"
                        + " zeros; remove one row, or if they are different ids, use %s")
                    .formatted(place.apply(earlier), exactWay));
      }
    }
    return keys;
  }

  private static String exactKey(String id) {
    return Arrays.asList(id.split(SEPARATOR, -1)).contains("") ? MISSING : id;
  }

  private List<String> normalised(List<String> ids) {
    List<IdSpelling> columns = new ArrayList<>();
    List<String> keys = new ArrayList<>(ids.size());
    for (int row = 0; row < ids.size(); row++) {
      String[] parts = ids.get(row).split(SEPARATOR, -1);
      for (int i = 0; i < parts.length; i++) {
        if (i == columns.size()) {
          columns.add(spelling(ids, i));
        }
        int at = row;
        parts[i] = columns.get(i).key(parts[i]).orElseThrow(() -> lostDigits(at));
      }
      keys.add(Arrays.asList(parts).contains(MISSING) ? MISSING : String.join(SEPARATOR, parts));
    }
    return keys;
  }

  private IdSpelling spelling(List<String> ids, int column) {
    List<String> cells =
        ids.stream()
            .map(id -> id.split(SEPARATOR, -1))
            .map(parts -> column < parts.length ? parts[column] : "")
            .toList();
    // A spreadsheet keeps 15 digits of a number, and writes zeros for the rest.
    int[] rows =
        IntStream.range(0, cells.size())
            .filter(row -> LONG_NUMBER.matcher(cells.get(row)).matches())
            .toArray();
    if (rows.length >= TOO_MANY_FOR_CHANCE
        && Arrays.stream(rows).allMatch(row -> FIFTEEN_DIGITS.matcher(cells.get(row)).matches())) {
      throw lostDigits(rows[0]);
    }
    return new IdSpelling(cells);
  }

  private DataException lostDigits(int row) {
    return error.apply(
        row,
        "the id has lost its last digits, as a long number does in a spreadsheet;"
            + " export the column as text, or if the ids are right, use "
            + exactWay);
  }
}
