package io.crypten4j.data;

import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.prepare.ColumnChoices;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.regress.Model;
import io.crypten4j.data.internal.regress.RegressionPlan;
import io.crypten4j.data.internal.text.Notes;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One party's immutable choices for a {@link JointRegression}. */
public final class RegressionOptions {
  private final String label;
  private final Family family;
  private IdColumns id;
  private Optional<String> time = Optional.empty();
  private boolean revealMatches;
  private boolean join;
  private List<String> ignored = List.of();
  private List<String> categorical = List.of();
  private Consumer<String> notes = Notes::log;

  private RegressionOptions(IdColumns id, String label, Family family) {
    this.id = id;
    this.label = label;
    this.family = family;
  }

  /**
   * For tables whose ids line up. The label and the family are equal at all parties. Notes are
   * logged through SLF4J.
   */
  public static RegressionOptions of(String idColumn, String label, Family family) {
    return of(List.of(idColumn), label, family);
  }

  /** The same for a key of several columns, which all parties name in one order. */
  public static RegressionOptions of(List<String> idColumns, String label, Family family) {
    return new RegressionOptions(new IdColumns(idColumns, false), label, family);
  }

  /**
   * Sets the column of the time until the event or the censoring, which {@link Family#COX} needs
   * and no other takes; equal at all parties. Any one of them may hold it.
   */
  public RegressionOptions withTime(String column) {
    return with(copy -> copy.time = Optional.of(column));
  }

  /**
   * Sets whether ids are compared as they are written, so that {@code 007} is not {@code 7} and
   * {@code NULL} is an id; equal at all parties.
   */
  public RegressionOptions withExactIds(boolean exact) {
    return with(copy -> copy.id = id.withExact(exact));
  }

  /**
   * Sets whether the tables may have different ids in any order; equal at all parties. A {@link
   * PrivateJoin} then discloses the ids that all hold, and only those count.
   */
  public RegressionOptions withRevealMatches(boolean reveal) {
    return with(copy -> copy.revealMatches = reveal);
  }

  /** Like {@link #withRevealMatches}, but nobody learns which ids match. */
  public RegressionOptions withJoin(boolean hidden) {
    return with(copy -> copy.join = hidden);
  }

  /** Sets the columns that give no terms. */
  public RegressionOptions withIgnored(List<String> columns) {
    return with(copy -> copy.ignored = List.copyOf(columns));
  }

  /** Sets the columns whose values are categories, even if they look like numbers or dates. */
  public RegressionOptions withCategorical(List<String> columns) {
    return with(copy -> copy.categorical = List.copyOf(columns));
  }

  /** Sets who is told how this party's table was read, and which of its rows were left out. */
  public RegressionOptions withNotes(Consumer<String> listener) {
    return with(copy -> copy.notes = listener);
  }

  /** Refuses choices that contradict each other, as the regression would. */
  public void check() {
    plan();
  }

  RegressionPlan plan() {
    return new RegressionPlan(
        id,
        label,
        Model.valueOf(family.name()),
        time,
        Matching.of(revealMatches, join),
        new ColumnChoices(Optional.empty(), ignored, categorical),
        notes);
  }

  private RegressionOptions with(Consumer<RegressionOptions> change) {
    RegressionOptions copy = new RegressionOptions(id, label, family);
    copy.time = time;
    copy.revealMatches = revealMatches;
    copy.join = join;
    copy.ignored = ignored;
    copy.categorical = categorical;
    copy.notes = notes;
    change.accept(copy);
    return copy;
  }
}
