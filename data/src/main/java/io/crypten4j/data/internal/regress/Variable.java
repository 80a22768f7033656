package io.crypten4j.data.internal.regress;

import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.read.CsvTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One column of an owner's table, as a regression reads it.
 *
 * @param values NaN where a cell is missing; for categories, each cell's place among the levels
 * @param levels the categories in their sorted order, and none for amounts
 */
@SuppressWarnings("ArrayRecordComponent")
record Variable(String column, double[] values, List<String> levels) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

  /** A column of the design. */
  @SuppressWarnings("ArrayRecordComponent")
  record Term(String name, String column, double[] values) {
    @Override
    public String toString() {
      return "Term";
    }
  }

  static Variable amounts(CsvTable table, String column) {
    return new Variable(column, table.numbers(column), List.of());
  }

  /** Numbers are sorted by value, and text by code point, as statsmodels sorts it. */
  static Variable categories(CsvTable table, String column) {
    List<String> cells = table.text(column);
    boolean codes = table.isNumeric(column);
    List<String> keys = cells.stream().map(cell -> Feature.key(cell, codes)).toList();
    Map<String, Integer> firstRows = new HashMap<>();
    IntStream.range(0, keys.size()).forEach(row -> firstRows.putIfAbsent(keys.get(row), row));
    firstRows.remove("");
    List<Integer> sorted = new ArrayList<>(firstRows.values());
    sorted.sort(
        firstRows.keySet().stream().allMatch(NUMBER.asMatchPredicate())
            ? Comparator.comparingDouble(row -> Double.parseDouble(keys.get(row)))
            : Comparator.comparing(cells::get));
    Map<String, Double> places = new HashMap<>();
    sorted.forEach(row -> places.put(keys.get(row), (double) places.size()));
    return new Variable(
        column,
        keys.stream().mapToDouble(each -> places.getOrDefault(each, Double.NaN)).toArray(),
        sorted.stream().map(cells::get).toList());
  }

  /** The values in these rows. */
  double[] in(int[] rows) {
    return Arrays.stream(rows).mapToDouble(row -> values[row]).toArray();
  }

  /** A term of 0 and 1 for each category that these rows hold. */
  List<Term> indicators(int[] rows) {
    double[] kept = levels.isEmpty() ? new double[0] : in(rows);
    return Arrays.stream(kept)
        .distinct()
        .sorted()
        .mapToObj(
            level ->
                new Term(
                    column + "=" + levels.get((int) level),
                    column,
                    Arrays.stream(kept).map(value -> value == level ? 1 : 0).toArray()))
        .toList();
  }

  @Override
  public String toString() {
    return "Variable";
  }
}
