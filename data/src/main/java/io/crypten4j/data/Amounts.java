package io.crypten4j.data;

import io.crypten4j.data.AmountSource.Cut;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * One owner's column, sorted and summed exactly. Whole numbers here count units of 1e-50: one scale
 * for all inputs, since a scale that followed the data would tell about them.
 */
final class Amounts implements AmountSource {
  static final int DECIMALS = 50;

  /** More than any amount's distance from any bound. */
  private static final BigInteger FAR = units(new BigDecimal("1e11"));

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

  /** The fewest whole units that reach the value. */
  static BigInteger units(BigDecimal value) {
    return value.setScale(DECIMALS, RoundingMode.CEILING).unscaledValue();
  }

  /** As {@link #units}, for a product of two amounts. */
  static BigInteger squareUnits(BigDecimal value) {
    return value.setScale(2 * DECIMALS, RoundingMode.CEILING).unscaledValue();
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

  /** Twice the distance from the bound to the nearest amount below it. */
  static BigInteger gapBelow(Cut cut, BigDecimal bound) {
    BigDecimal below = cut.below();
    return below == null ? FAR : twice(bound).subtract(twice(below));
  }

  /** Twice the distance from the bound to the nearest amount that is not below it. */
  static BigInteger gapAbove(Cut cut, BigDecimal bound) {
    BigDecimal above = cut.above();
    return above == null ? FAR : twice(above).subtract(twice(bound));
  }

  /** A mean of two amounts can be half a unit. */
  private static BigInteger twice(BigDecimal value) {
    return units(value.add(value));
  }

  private void add(BigDecimal value) {
    BigDecimal amount =
        value.scale() > DECIMALS ? value.setScale(DECIMALS, RoundingMode.HALF_EVEN) : value;
    sorted.add(amount);
    sum = sum.add(amount);
    sumOfSquares = sumOfSquares.add(amount.multiply(amount));
  }
}
