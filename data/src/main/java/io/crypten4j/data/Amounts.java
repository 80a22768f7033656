package io.crypten4j.data;

import io.crypten4j.data.internal.AmountSource;
import io.crypten4j.data.internal.AmountSource.Cut;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** One owner's column, sorted and summed exactly. */
final class Amounts implements AmountSource {
  /** Among fewer, the last is too often the others' sum by chance. */
  private static final int FEWEST_WITH_TOTAL = 4;

  private final String unit;
  private final List<BigDecimal> sorted = new ArrayList<>();
  private BigDecimal sum = BigDecimal.ZERO;
  private BigDecimal sumOfSquares = BigDecimal.ZERO;

  private Amounts(String unit) {
    this.unit = unit;
  }

  static Amounts read(Table table, String column, Consumer<String> notes) {
    table.notes().forEach(notes);
    Amounts amounts = new Amounts(table.unit(column));
    table.forEachDecimal(
        column,
        (value, row) -> {
          BigDecimal size = value.abs();
          boolean last = row == table.rows() - 1;
          boolean addsUp = value.signum() != 0 && value.compareTo(amounts.sum) == 0;
          if ((last || addsUp) && table.isLabelledAsTotal(row)) {
            throw table.error(row, column, "this looks like a row of totals; remove it");
          }
          if (size.compareTo(LARGEST) > 0) {
            throw table.error(row, column, "the amount is too large; the limit is 1e9 in size");
          }
          if (size.signum() > 0 && size.compareTo(SMALLEST) < 0) {
            throw table.error(row, column, "the amount is too small; write 0, or at least 1e-30");
          }
          if (last && addsUp && amounts.count() + 1 >= FEWEST_WITH_TOTAL) {
            String remark = "line " + table.line(row) + " is the sum of the amounts above it";
            notes.accept(
                table.about(column, remark + ", and was counted; remove it if it is a total"));
          }
          amounts.add(value);
        });
    Collections.sort(amounts.sorted);
    int missing = table.rows() - amounts.sorted.size();
    if (missing > 0) {
      notes.accept(table.about(column, "skipped " + Text.count(missing, "missing cell")));
    }
    return amounts;
  }

  /** The currency or percent sign, or nothing. */
  String unit() {
    return unit;
  }

  @Override
  public long count() {
    return sorted.size();
  }

  @Override
  public BigDecimal sum() {
    return sum;
  }

  @Override
  public BigDecimal sumOfSquares() {
    return sumOfSquares;
  }

  @Override
  public List<Cut> cutAt(List<BigDecimal> bounds) {
    return bounds.stream().map(bound -> Cut.of(sorted, bound)).toList();
  }

  private void add(BigDecimal value) {
    BigDecimal amount =
        value.scale() > DECIMALS ? value.setScale(DECIMALS, RoundingMode.HALF_EVEN) : value;
    sorted.add(amount);
    sum = sum.add(amount);
    sumOfSquares = sumOfSquares.add(amount.multiply(amount));
  }
}
