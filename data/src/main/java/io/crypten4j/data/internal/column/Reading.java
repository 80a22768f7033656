package io.crypten4j.data.internal.column;

import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.DateOrder;
import io.crypten4j.data.internal.read.Unit;
import io.crypten4j.data.internal.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a column's cells become numbers, in the training and in new rows.
 *
 * @param dates present if they are dates, which become days since 1970
 * @param placeholders the values that count as missing
 */
public record Reading(@Nullable DateOrder dates, List<Double> placeholders) {
  public static final Reading AS_WRITTEN = new Reading(null, List.of());

  public static Reading fit(CsvTable table, String column, boolean dates, int[] trainingRows) {
    DateOrder order = dates ? table.dateOrder(column) : null;
    double[] values = new Reading(order, List.of()).written(table, column);
    double[] training = Arrays.stream(trainingRows).mapToDouble(row -> values[row]).toArray();
    return new Reading(order, Placeholders.find(training, dates));
  }

  /** With NaN for a missing cell or a placeholder. */
  public double[] values(CsvTable table, String column) {
    return values(table, column, note -> {});
  }

  /** The same, with a note if there are placeholders. */
  public double[] values(CsvTable table, String column, Consumer<String> note) {
    double[] values = written(table, column);
    int found = 0;
    for (double placeholder : placeholders) {
      for (int row = 0; row < values.length; row++) {
        if (values[row] == placeholder) {
          values[row] = Double.NaN;
          found++;
        }
      }
    }
    if (found > 0) {
      note.accept(
          "took "
              + Text.count(found, "cell")
              + " for missing, since the value stands out from the others as a placeholder does");
    }
    return values;
  }

  /** How these {@link #values} are written. */
  public Unit unit(CsvTable table, String column, double[] values) {
    return Unit.of(dates == null ? table.unit(column) : "", Arrays.stream(values));
  }

  private double[] written(CsvTable table, String column) {
    return dates == null ? table.numbers(column) : table.days(column, dates);
  }

  @Override
  public String toString() {
    return "Reading";
  }
}
