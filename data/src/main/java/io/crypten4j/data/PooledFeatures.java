package io.crypten4j.data;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.data.Feature.Category;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Fits the input columns on the training rows of all owners together. */
final class PooledFeatures {
  /** So few values are categories, however few the owner's rows. */
  private static final int FEW_CATEGORIES = 12;

  private final Session mpc;
  private final Owned<Table> tables;
  private final Owned<int[]> training;

  PooledFeatures(Session mpc, Owned<Table> tables, Owned<int[]> training) {
    this.mpc = mpc;
    this.tables = tables;
    this.training = training;
  }

  /** The same at all parties, with keys for names. A column that can teach nothing is left out. */
  List<Feature> reveal(PooledColumns columns, int trainingRows) {
    Map<String, Feature> features = new HashMap<>();
    List<String> numeric = columns.inputs().stream().filter(columns.numeric()::contains).toList();
    List<Scale> scales = PooledScales.reveal(mpc, numeric, this::trainingValues);
    for (int i = 0; i < numeric.size(); i++) {
      if (scales.get(i).isUsable()) {
        features.put(numeric.get(i), new Feature(numeric.get(i), scales.get(i), List.of()));
      }
    }
    List<String> text =
        columns.inputs().stream().filter(key -> !columns.numeric().contains(key)).toList();
    revealCategories(text, trainingRows)
        .forEach(
            (key, categories) -> {
              if (categories.size() > 1) {
                features.put(key, Feature.ofCommonest(key, categories));
              }
            });
    return columns.inputs().stream().map(features::get).filter(Objects::nonNull).toList();
  }

  double[] trainingValues(Party party, String key) {
    Table table = tables.of(party);
    double[] values = table.numbers(table.spelling(key));
    return Arrays.stream(training.of(party)).mapToDouble(row -> values[row]).toArray();
  }

  /** Each entry travels as its column's key, a line break and the category. */
  private Map<String, List<Category>> revealCategories(List<String> keys, int trainingRows) {
    Map<String, List<Category>> categories = new HashMap<>();
    if (keys.isEmpty()) {
      return categories;
    }
    List<String> entries = List.copyOf(BlindUnion.reveal(mpc, party -> proposals(party, keys)));
    long[] counts =
        new BlindSums(mpc, BlindSums.PRIME)
            .revealCounts(entries.size(), party -> counts(party, entries));
    for (int i = 0; i < counts.length; i++) {
      String[] entry = entries.get(i).split("\n", 2);
      categories
          .computeIfAbsent(entry[0], key -> new ArrayList<>())
          .add(new Category(entry[1], (double) counts[i] / trainingRows));
    }
    return categories;
  }

  /** Names, dates and values that stand once could identify a row, so they never leave here. */
  private List<String> proposals(Party party, List<String> keys) {
    List<String> entries = new ArrayList<>();
    for (String key : keys) {
      Map<String, Integer> counts = counts(party, key);
      if (counts.size() <= Math.max(FEW_CATEGORIES, training.of(party).length / 2)) {
        counts.entrySet().stream()
            .filter(entry -> entry.getValue() > 1)
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .limit(Feature.MAX_CATEGORIES)
            .forEach(entry -> entries.add(key + "\n" + entry.getKey()));
      }
    }
    return entries;
  }

  private long[] counts(Party party, List<String> entries) {
    Map<String, Map<String, Integer>> columns = new TreeMap<>();
    return entries.stream()
        .map(entry -> entry.split("\n", 2))
        .mapToLong(
            entry ->
                columns
                    .computeIfAbsent(entry[0], key -> counts(party, key))
                    .getOrDefault(entry[1], 0))
        .toArray();
  }

  private Map<String, Integer> counts(Party party, String key) {
    Table table = tables.of(party);
    return Feature.counts(table.text(table.spelling(key)), training.of(party));
  }
}
