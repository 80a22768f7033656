package io.crypten4j.data.internal.pool;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.internal.column.Reading;
import io.crypten4j.data.internal.dataset.FittedDataset;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.pool.PooledSchema.Column;
import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Fits the input columns on the training rows of all owners, on shares. */
final class PooledFeatures {
  /** So few values are categories, however few the owner's rows. */
  private static final int FEW_CATEGORIES = 12;

  /** Among more, one with fewer rows may well be a person who came back. */
  private static final int LEAST_AMONG_MANY = 5;

  private final PooledTables pool;
  private final Session mpc;
  private final boolean firstRules;

  private final Map<String, Tensor> state = new LinkedHashMap<>();
  private final Map<String, Integer> numberWidths = new HashMap<>();
  private final Map<String, Integer> textWidths = new HashMap<>();
  private final List<Tensor> offsets = new ArrayList<>();

  /** It reveals how many categories are proposed in each text column. */
  PooledFeatures(PooledTables pool) {
    this.pool = pool;
    this.mpc = pool.mpc();
    this.firstRules = pool.rules() == PreprocessingRules.FIRST;
    PooledColumns columns = pool.columns();
    fitNumbers(columns.inputs().stream().filter(columns.numeric()::contains).toList());
    fitText(columns.inputs().stream().filter(columns::hasCategories).toList());
    boolean varies =
        state.containsKey(PooledEncoding.CATEGORIES + 0)
            || (state.containsKey(PooledEncoding.SCALES)
                && Purpose.of(
                        "whether any column varies",
                        () ->
                            SecretScales.of(state.get(PooledEncoding.SCALES))
                                .varies()
                                .any()
                                .reveal())
                    .toBooleans()[0]);
    if (!varies) {
      throw FittedDataset.nothingToLearnFrom();
    }
  }

  /** The tensors of a {@link PooledEncoding} that are known so far. */
  Map<String, Tensor> state() {
    return state;
  }

  /** With all numbers first. */
  Tensor offsets() {
    return Tensor.cat(0, offsets);
  }

  List<Column> columnsOf(Party party) {
    List<Column> columns = new ArrayList<>();
    for (String key : pool.columns().inputs()) {
      String name = pool.tables().of(party).spelling(key);
      if (pool.columns().numeric().contains(key)) {
        Reading own = pool.readings().of(party).get(key);
        columns.add(new Column(name, true, numberWidths.getOrDefault(key, 0), own, false));
      }
      if (pool.columns().hasCategories(key)) {
        boolean codes = pool.columns().codes().contains(key);
        columns.add(new Column(name, false, textWidths.getOrDefault(key, 0), null, codes));
      }
    }
    return columns;
  }

  /**
   * A constant column stays as an input of zeros, or its absence would show a small owner's cell.
   */
  private void fitNumbers(List<String> all) {
    if (all.isEmpty()) {
      return;
    }
    PartyLocal<List<double[]>> training = pool.trainingNumbers(all);
    SecretScales scales = pool.fitScales(all.size(), training);
    boolean[] varies =
        firstRules
            ? Purpose.of("which columns vary", () -> scales.varies().reveal()).toBooleans()
            : null;
    long[] kept =
        LongStream.range(0, all.size()).filter(i -> varies == null || varies[(int) i]).toArray();
    if (kept.length == 0) {
      return;
    }
    List<String> keys = LongStream.of(kept).mapToObj(i -> all.get((int) i)).toList();
    keys.forEach(key -> numberWidths.put(key, firstRules ? 1 : 3));
    state.put(PooledEncoding.SCALES, scales.state().indexSelect(1, Tensor.ofLongs(kept)));
    state.put(PooledEncoding.UNITS, pool.requireSameUnits(keys));
    offsets.add(Tensor.zeros(keys.size()));
    if (!firstRules) {
      DerivedInputs.Fit fit =
          DerivedInputs.fit(mpc, scales.varies(), pool.split().training().length, training::of);
      state.put(PooledEncoding.DERIVED, fit.inputs().state());
      offsets.add(fit.missingShares());
      offsets.add(Tensor.zeros(keys.size()));
    }
  }

  private void fitText(List<String> keys) {
    List<PartyLocal<List<String>>> cells =
        keys.stream()
            .map(key -> PartyLocal.make(mpc, p -> pool.trainingCategories(p, key)))
            .toList();
    List<CategoryFit> fits =
        CategoryFit.revealSizes(
            mpc,
            cells.stream()
                .<Function<Party, List<String>>>map(
                    own -> party -> proposals(pool.rules(), own.of(party)))
                .toList());
    int width =
        numberWidths.values().stream().mapToInt(n -> n).sum()
            + fits.stream().mapToInt(CategoryFit::kept).sum();
    TablePreprocessing.checkSize(PooledTables.NAME, pool.split().rows(), width);
    int used = 0;
    for (int i = 0; i < keys.size(); i++) {
      Optional<CategoryFit.Found> found =
          fits.get(i).commonest(party -> pool.training(party).length, cells.get(i)::of, firstRules);
      if (found.isPresent()) {
        textWidths.put(keys.get(i), found.get().categories().size());
        state.put(PooledEncoding.CATEGORIES + used++, found.get().categories().tags());
        offsets.add(found.get().counts().div(pool.split().training().length));
      }
    }
  }

  /** Names and rare values teach nothing, and a model could give them away. */
  static List<String> proposals(PreprocessingRules rules, List<String> categories) {
    Map<String, Integer> counts = new TreeMap<>();
    categories.forEach(category -> counts.merge(category, 1, Integer::sum));
    if (counts.size() > Math.max(FEW_CATEGORIES, categories.size() / 2)) {
      return List.of();
    }
    boolean many = counts.size() > FEW_CATEGORIES && rules != PreprocessingRules.FIRST;
    int least = many ? LEAST_AMONG_MANY : 2;
    return counts.entrySet().stream()
        .filter(entry -> entry.getValue() >= least)
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(Feature.MAX_CATEGORIES)
        .map(Map.Entry::getKey)
        .toList();
  }
}
