package io.crypten4j.data.internal.prepare;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.column.ColumnKind;
import io.crypten4j.data.internal.read.CsvTable;

/** How columns become inputs. A model keeps the rules that its training began with. */
public enum PreprocessingRules {
  /**
   * Those of release 0.1.0: a percent sign is dropped, every spelling of yes and no stands for
   * itself, a column is plain numbers or text, and a pool has exact scales and no constant inputs.
   */
  FIRST,
  SECOND;

  public static final PreprocessingRules CURRENT = SECOND;

  /** Files that state none have 0. */
  public static PreprocessingRules numbered(int number) {
    if (number > CURRENT.number()) {
      throw new DataException(
          "the training was saved by a later release, whose preprocessing this one lacks");
    }
    return number < 2 ? FIRST : SECOND;
  }

  public int number() {
    return this == FIRST ? 1 : 2;
  }

  /** How these rules take a column that is not ignored. */
  public ColumnKind kind(CsvTable table, String column, ColumnChoices choices) {
    if (this == FIRST) {
      return table.isNumeric(column) ? ColumnKind.NUMBERS : ColumnKind.TEXT;
    }
    return choices.isCategorical(column) ? ColumnKind.CODES : ColumnKind.of(table, column);
  }

  /** The table as these rules read it. */
  public CsvTable view(CsvTable table) {
    return this == FIRST ? table.withoutPercentSigns() : table;
  }
}
