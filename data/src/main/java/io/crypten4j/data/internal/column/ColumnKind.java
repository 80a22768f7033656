package io.crypten4j.data.internal.column;

import io.crypten4j.data.internal.read.CsvTable;

/** How a column's cells are meant. */
public enum ColumnKind {
  NUMBERS,
  DATES,
  TEXT,
  /** Categories that are written as numbers. */
  CODES,
  /** Whole numbers that may be either, and are used both ways. */
  NUMBERS_OR_CODES;

  /** Guesses it from the name and all cells. It refuses nothing. */
  public static ColumnKind of(CsvTable table, String column) {
    if (table.isNumeric(column)) {
      return Codes.kindOfNumbers(column, table.text(column));
    }
    if (table.isDate(column)) {
      return DATES;
    }
    return NameHints.saysCodes(column) ? CODES : TEXT;
  }

  public boolean hasNumbers() {
    return this != TEXT && this != CODES;
  }

  public boolean hasCodes() {
    return this == CODES || this == NUMBERS_OR_CODES;
  }
}
