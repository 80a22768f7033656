package io.crypten4j.data.internal.overlap;

import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.stats.WideIntegers;
import io.crypten4j.data.internal.text.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * What each row adds to its group, as integers. A row without an amount adds nothing, so a released
 * group has enough ids with one.
 */
final class Tallies {
  /** 1 for an id's first row in a group. */
  static final int IDS = 0;

  /** 1 for just one row of an id, so that a sum over groups counts no id twice. */
  static final int IDS_ONCE = 1;

  static final int COUNT = 2;

  /** The first limb of the amount, which has {@link #DECIMALS} whatever the file has. */
  static final int SUM = 3;

  static final int LIMBS = 5;
  static final int WIDTH = SUM + LIMBS;

  private static final int DECIMALS = 18;
  private static final BigDecimal LARGEST = new BigDecimal("1e18");
  private static final BigDecimal NEGLIGIBLE = new BigDecimal("1e-19");

  private final IdRows ids;
  private final long[] words;

  private Tallies(IdRows ids) {
    this.ids = ids;
    words = new long[ids.size() * WIDTH];
  }

  /** Every row counts. */
  static Tallies ofRows(IdRows ids) {
    Tallies tallies = new Tallies(ids);
    IntStream.range(0, ids.size()).forEach(row -> tallies.count(row, BigInteger.ZERO));
    return tallies;
  }

  static Tallies ofAmounts(CsvTable table, String column, IdRows ids, Consumer<String> notes) {
    Tallies tallies = new Tallies(ids);
    table.forEachDecimal(
        column,
        (amount, row) -> {
          if (amount.abs().compareTo(LARGEST) > 0) {
            throw table.error(row, column, "the amount is too large; the limit is 1e18 in size");
          }
          tallies.count(
              row,
              amount.abs().compareTo(NEGLIGIBLE) < 0
                  ? BigInteger.ZERO
                  : amount.setScale(DECIMALS, RoundingMode.HALF_EVEN).unscaledValue());
        });
    long missing = Arrays.stream(table.numbers(column)).filter(Double::isNaN).count();
    if (missing > 0) {
      notes.accept(table.about(column, "skipped " + Text.count(missing, "missing cell")));
    }
    return tallies;
  }

  static BigDecimal amount(long[] limbs) {
    BigDecimal amount = new BigDecimal(WideIntegers.value(limbs), DECIMALS).stripTrailingZeros();
    return amount.setScale(Math.max(0, amount.scale()));
  }

  private void count(int row, BigInteger steps) {
    if (ids.hasId(row)) {
      words[row * WIDTH + COUNT] = 1;
      System.arraycopy(WideIntegers.of(steps, LIMBS), 0, words, row * WIDTH + SUM, LIMBS);
    }
  }

  private IntStream countedRows() {
    return IntStream.range(0, ids.size()).filter(row -> words[row * WIDTH + COUNT] != 0);
  }

  /** Each id's total in its first row, for an owner that does not know the groups. */
  long[] byId() {
    long[] totals = new long[words.length];
    for (int row : countedRows().toArray()) {
      int first = ids.firstRow(row) * WIDTH;
      totals[first + IDS] = 1;
      totals[first + IDS_ONCE] = 1;
      for (int word = COUNT; word < WIDTH; word++) {
        totals[first + word] += words[row * WIDTH + word];
      }
    }
    return totals;
  }

  /** For the anchor. An id counts once in its smallest group, the likeliest to be withheld. */
  long[] byRow(Groups groups) {
    long[] marked = words.clone();
    Set<List<Integer>> inGroup = new HashSet<>();
    Set<Integer> once = new HashSet<>();
    for (int row :
        countedRows().boxed().sorted(Comparator.comparing(groups::sizeAround)).toList()) {
      marked[row * WIDTH + IDS] = inGroup.add(List.of(ids.firstRow(row), groups.slot(row))) ? 1 : 0;
      marked[row * WIDTH + IDS_ONCE] = once.add(ids.firstRow(row)) ? 1 : 0;
    }
    return marked;
  }
}
