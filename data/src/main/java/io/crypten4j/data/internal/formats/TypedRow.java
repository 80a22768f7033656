package io.crypten4j.data.internal.formats;

import java.util.BitSet;
import java.util.List;

/**
 * A row of a format whose cells have types, as text.
 *
 * @param line as a spreadsheet numbers it
 * @param numbers the cells that were stored as numbers, in which a point is a decimal point
 */
public record TypedRow(int line, List<String> cells, BitSet numbers) {
  @Override
  public String toString() {
    return "TypedRow[line " + line + "]";
  }
}
