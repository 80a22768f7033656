package io.crypten4j.data;

import io.crypten4j.data.internal.overlap.OverlapQuery;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.text.Notes;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One party's immutable choices for a {@link JointOverlap}. */
public final class OverlapOptions {
  final OverlapQuery query;
  final Consumer<String> notes;

  private OverlapOptions(
      IdColumns id, Optional<String> groupBy, Optional<String> column, Consumer<String> notes) {
    this.query = new OverlapQuery(id, groupBy, column);
    this.notes = notes;
  }

  /** Counts the ids that all hold, as one group. Notes are logged through SLF4J. */
  public static OverlapOptions of(String idColumn) {
    return of(List.of(idColumn));
  }

  /** The same for a key of several columns, which all parties name in one order. */
  public static OverlapOptions of(List<String> idColumns) {
    return new OverlapOptions(
        new IdColumns(idColumns, false), Optional.empty(), Optional.empty(), Notes::log);
  }

  /** Sets the column, of any one owner, whose cells name the groups; equal at all parties. */
  public OverlapOptions withGroupBy(String column) {
    return new OverlapOptions(query.id(), Optional.of(column), query.column(), notes);
  }

  /** Sets the column of amounts, at whose owner an id may repeat; equal at all parties. */
  public OverlapOptions withColumn(String column) {
    return new OverlapOptions(query.id(), query.groupBy(), Optional.of(column), notes);
  }

  /**
   * Sets whether ids are compared as they are written, so that {@code 007} is not {@code 7} and
   * {@code NULL} is an id; equal at all parties.
   */
  public OverlapOptions withExactIds(boolean exact) {
    return new OverlapOptions(query.id().withExact(exact), query.groupBy(), query.column(), notes);
  }

  /** Sets who is told what was skipped in this party's table, such as missing cells. */
  public OverlapOptions withNotes(Consumer<String> notes) {
    return new OverlapOptions(query.id(), query.groupBy(), query.column(), notes);
  }
}
