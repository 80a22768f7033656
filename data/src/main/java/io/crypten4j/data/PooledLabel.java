package io.crypten4j.data;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Fits a label that all owners hold: one list of classes, or one scale. */
final class PooledLabel {
  private final Session mpc;
  private final Owned<Table> tables;
  private final String key;
  private final int rows;
  private final BlindSums sums;

  PooledLabel(Session mpc, Owned<Table> tables, String key, int rows) {
    this.mpc = mpc;
    this.tables = tables;
    this.key = key;
    this.rows = rows;
    this.sums = new BlindSums(mpc, BlindSums.PRIME);
  }

  /** The same at all parties, with the key for a name. */
  Label reveal(boolean numeric, Function<Party, double[]> trainingValues) {
    if (!numeric) {
      return classes(List.copyOf(BlindUnion.reveal(mpc, this::textClasses)));
    }
    // Amounts are private values, so they are not listed if any owner sees that they are amounts.
    if (!sums.revealAny(1, party -> List.of(areAmounts(party))).get(0)) {
      List<String> names = List.copyOf(BlindUnion.reveal(mpc, party -> new TreeSet<>(own(party))));
      double[] values = names.stream().mapToDouble(Double::parseDouble).toArray();
      if (Label.areClasses(
          values, rows, () -> sums.revealCounts(names.size(), party -> counts(party, names)))) {
        return classes(names);
      }
    }
    Scale scale =
        PooledScales.reveal(mpc, List.of(key), (party, column) -> trainingValues.apply(party))
            .get(0);
    if (!scale.isUsable()) {
      throw new DataException(
          "the label " + Text.quote(key) + " is constant in the training rows of all owners");
    }
    return new Label(key, scale, List.of());
  }

  private Label classes(List<String> names) {
    Map<String, String> spellings = new TreeMap<>();
    names.forEach(name -> spellings.putIfAbsent(Text.category(name), name));
    if (spellings.size() < 2 || spellings.size() > Label.mostClasses(rows)) {
      throw new DataException(
          "over all owners, " + Label.wrongCount(spellings.size(), Label.mostClasses(rows)));
    }
    return new Label(key, null, List.copyOf(spellings.values()));
  }

  /** Refuses free text before any of it is disclosed. */
  private List<String> textClasses(Party party) {
    List<String> names = own(party).stream().distinct().toList();
    long classes = names.stream().map(Text::category).distinct().count();
    Table table = tables.of(party);
    int most = Math.max(Label.FEW_NUMBERS, Label.mostClasses(table.rows()));
    if (classes > most) {
      throw new DataException(table.about(table.spelling(key), Label.wrongCount(classes, most)));
    }
    return names;
  }

  private boolean areAmounts(Party party) {
    Table table = tables.of(party);
    double[] values = Arrays.stream(Label.numbers(table, table.spelling(key))).distinct().toArray();
    return values.length > Math.min(Label.FEW_NUMBERS, Math.max(2, table.rows() / 2))
        && !Arrays.stream(values).allMatch(value -> Label.isCode(value, Label.MAX_CODES));
  }

  private long[] counts(Party party, List<String> names) {
    Map<String, Long> counts =
        own(party).stream().collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    return names.stream().mapToLong(name -> counts.getOrDefault(name, 0L)).toArray();
  }

  private List<String> own(Party party) {
    Table table = tables.of(party);
    return Label.names(table, table.spelling(key));
  }
}
