package io.crypten4j.data.internal.pool;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.column.Reading;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.prepare.Scale;
import io.crypten4j.data.internal.prepare.Split;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.prepare.Units;
import io.crypten4j.data.internal.read.CsvTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tables with the same columns, and the public choice of their training rows.
 *
 * @param starts where each owner's rows begin in the stack, and last where they end
 * @param readings how each owner reads its own numbers, by key. The first rules have none
 */
public record PooledTables(
    Session mpc,
    PartyLocal<CsvTable> tables,
    PreprocessingRules rules,
    PooledColumns columns,
    List<Integer> starts,
    Split split,
    PartyLocal<Map<String, Reading>> readings) {
  static final String NAME = "the pool of all owners' tables";

  /** Reveals the columns, and each owner's number of rows. */
  public static PooledTables agree(
      Session mpc, PartyLocal<CsvTable> whole, DatasetOptions options, PreprocessingRules rules) {
    PartyLocal<CsvTable> tables = PartyLocal.make(mpc, party -> rules.view(whole.of(party)));
    PooledColumns columns = PooledColumns.agree(mpc, tables, options, rules);
    List<Integer> starts = new ArrayList<>(List.of(0));
    List<String> sizes =
        Purpose.of(
            "each owner's number of rows",
            () -> AllToAll.revealText(mpc, party -> "" + tables.of(party).rows()));
    for (Party party : mpc.parties()) {
      int rows = Announced.count(party, sizes.get(party.rank()));
      if (rows == 0) {
        throw new DataException(party.name() + " has no rows; every owner needs at least one");
      }
      starts.add(Math.addExact(starts.get(party.rank()), rows));
    }
    int rows = starts.get(mpc.parties().size());
    TablePreprocessing.checkSize(NAME, rows, Math.max(1, columns.numeric().size() - 1));
    Split split = Split.of(rows, NAME, options);
    PartyLocal<Map<String, Reading>> readings =
        PartyLocal.make(
            mpc,
            party -> {
              int[] own =
                  split.trainingWithin(starts.get(party.rank()), starts.get(party.rank() + 1));
              return rules == PreprocessingRules.FIRST
                  ? Map.of()
                  : readings(tables.of(party), columns, own);
            });
    return new PooledTables(mpc, tables, rules, columns, starts, split, readings);
  }

  private static Map<String, Reading> readings(CsvTable table, PooledColumns columns, int[] rows) {
    return columns.inputs().stream()
        .filter(columns.numeric()::contains)
        .collect(
            Collectors.toMap(
                key -> key, key -> Reading.fit(table, key, columns.dates().contains(key), rows)));
  }

  int rows(Party party) {
    return starts.get(party.rank() + 1) - starts.get(party.rank());
  }

  /** An owner's training rows, by their places in its own table. */
  int[] training(Party party) {
    return split.trainingWithin(starts.get(party.rank()), starts.get(party.rank() + 1));
  }

  /** At that party only. */
  List<String> trainingCategories(Party party, String key) {
    CsvTable table = tables.of(party);
    List<String> all =
        PooledSchema.categories(rules, table.text(key), columns.codes().contains(key));
    return Arrays.stream(training(party)).mapToObj(all::get).toList();
  }

  /** Each owner's values in its training rows. */
  PartyLocal<List<double[]>> trainingNumbers(List<String> keys) {
    return PartyLocal.make(
        mpc,
        party -> {
          int[] rows = training(party);
          return keys.stream()
              .map(key -> reading(party, key).values(tables.of(party), key))
              .map(values -> Arrays.stream(rows).mapToDouble(row -> values[row]).toArray())
              .toList();
        });
  }

  SecretScales fitScales(int count, PartyLocal<List<double[]>> training) {
    PartyLocal<List<ColumnMoments>> moments =
        PartyLocal.make(
            mpc, party -> training.of(party).stream().map(PooledTables::moments).toList());
    return SecretScales.fit(
        mpc, count, split.training().length, moments::of, rules != PreprocessingRules.FIRST);
  }

  /** Gives the owners' secret units. */
  Tensor requireSameUnits(List<String> keys) {
    return Units.requireSame(
        mpc,
        keys,
        (party, key) -> {
          Reading reading = reading(party, key);
          return reading.unit(tables.of(party), key, reading.values(tables.of(party), key));
        });
  }

  private Reading reading(Party party, String key) {
    return readings.of(party).getOrDefault(key, Reading.AS_WRITTEN);
  }

  private static ColumnMoments moments(double[] values) {
    Scale scale = Scale.fit(values, IntStream.range(0, values.length).toArray());
    long count = Arrays.stream(values).filter(value -> !Double.isNaN(value)).count();
    return new ColumnMoments(count, scale.mean(), scale.deviation());
  }
}
