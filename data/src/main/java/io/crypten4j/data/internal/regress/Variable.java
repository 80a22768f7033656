package io.crypten4j.data.internal.regress;

import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.read.CsvTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * One column of an owner's table, as a regression reads it.
 *
 * @param values NaN where a cell is missing; for categories, each cell's place among the levels
 * @param levels the categories in their sorted order, and none for amounts
 */
@SuppressWarnings("ArrayRecordComponent")
record Variable(String column, double[] values, List<String> levels) {
  /** A column of the design. */
  @SuppressWarnings("ArrayRecordComponent")
  record Term(String name, String column, double[] values) {}

  static Variable amounts(CsvTable table, String column) {
    return new Variable(column, table.numbers(column), List.of());
  }

  /** Numbers are sorted by value, and text by code point, as statsmodels sorts it. */
  static Variable categories(CsvTable table, String column) {
    List<String> cells = table.text(column);
    boolean codes = table.isNumeric(column) && cells.stream().noneMatch(Variable::isPadded);
    double[] numbers = codes ? table.numbers(column) : new double[0];
    IntFunction<String> key =
        row ->
            !codes
                ? Feature.key(cells.get(row))
                : Double.isNaN(numbers[row]) ? "" : String.valueOf(numbers[row] + 0.0);
    List<String> keys = IntStream.range(0, cells.size()).mapToObj(key).toList();
    Map<String, Integer> firstRows = new HashMap<>();
    IntStream.range(0, keys.size()).forEach(row -> firstRows.putIfAbsent(keys.get(row), row));
    firstRows.remove("");
    List<Integer> sorted = new ArrayList<>(firstRows.values());
    sorted.sort(
        codes ? Comparator.comparingDouble(row -> numbers[row]) : Comparator.comparing(cells::get));
    Map<String, Double> places = new HashMap<>();
    sorted.forEach(row -> places.put(keys.get(row), (double) places.size()));
    return new Variable(
        column,
        keys.stream().mapToDouble(each -> places.getOrDefault(each, Double.NaN)).toArray(),
        sorted.stream().map(cells::get).toList());
  }

  /** A code such as 007 is text. */
  private static boolean isPadded(String cell) {
    return cell.length() > 1 && cell.charAt(0) == '0' && Character.isDigit(cell.charAt(1));
  }

  /** The values in these rows. */
  double[] in(int[] rows) {
    return Arrays.stream(rows).mapToDouble(row -> values[row]).toArray();
  }

  /** The terms in these rows. The first category that they hold is the reference, and has none. */
  List<Term> terms(int[] rows, Consumer<String> note) {
    double[] kept = in(rows);
    int[] held =
        levels.isEmpty()
            ? new int[0]
            : Arrays.stream(kept).mapToInt(level -> (int) level).distinct().sorted().toArray();
    if (held.length < 2) {
      return List.of(new Term(column, column, kept));
    }
    note.accept(
        "read as " + held.length + " categories; the first in sorted order is the reference");
    return Arrays.stream(held)
        .skip(1)
        .mapToObj(
            level ->
                new Term(
                    column + "=" + levels.get(level),
                    column,
                    Arrays.stream(kept).map(value -> value == level ? 1 : 0).toArray()))
        .toList();
  }

  @Override
  public String toString() {
    return "Variable";
  }
}
