package io.crypten4j.data;

import io.crypten4j.data.internal.files.CsvFile;
import io.crypten4j.data.internal.overlap.GroupTotal;
import io.crypten4j.data.internal.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What the recipient of a {@link JointOverlap} gets. */
public final class Overlap {
  /** The matched rows of one group. */
  public static final class Group {
    private final GroupTotal total;
    private final boolean hasAmounts;

    private Group(GroupTotal total, boolean hasAmounts) {
      this.total = total;
      this.hasAmounts = hasAmounts;
    }

    /** As its owner first spells it, or {@code all} if the rows were not grouped. */
    public String name() {
      return total.name();
    }

    /** The number of rows. With a column of amounts, those that miss one do not count. */
    public long count() {
      return total.count();
    }

    /** The sum of the amounts, exact to 18 decimals, if a column was named. */
    public Optional<BigDecimal> sum() {
      return hasAmounts ? Optional.of(total.sum()) : Optional.empty();
    }

    /** Their mean, to 16 significant digits. */
    public Optional<BigDecimal> mean() {
      return sum().map(sum -> sum.divide(BigDecimal.valueOf(count()), MathContext.DECIMAL64));
    }

    private List<String> cells() {
      return List.of(
          name(),
          String.valueOf(count()),
          sum().map(BigDecimal::toPlainString).orElse(""),
          mean().map(BigDecimal::toPlainString).orElse(""));
    }
  }

  private final List<Group> groups;

  Overlap(List<GroupTotal> totals, boolean hasAmounts) {
    groups = totals.stream().map(total -> new Group(total, hasAmounts)).toList();
  }

  /** The groups that were not withheld, sorted by name. There may be none. */
  public List<Group> groups() {
    return groups;
  }

  /**
   * Writes them as CSV, replacing any earlier file in one step. A name that a spreadsheet would run
   * as a formula gets an apostrophe in front.
   */
  public void write(Path file) {
    CsvFile.write(
        file, List.of("group", "count", "sum", "mean"), groups.stream().map(Group::cells));
  }

  @Override
  public String toString() {
    return "Overlap[" + Text.count(groups.size(), "group") + "]";
  }
}
