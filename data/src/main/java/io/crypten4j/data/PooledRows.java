package io.crypten4j.data;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Stacks tables with the same columns and different rows, under one preprocessing. */
final class PooledRows {
  private final Session mpc;
  private final Owned<Table> tables;
  private final TrainingListener listener;
  private final PooledColumns columns;
  private final Split split;

  /** Each owner's training rows, by their places in its own table. */
  private final Owned<int[]> training;

  private PooledRows(Session mpc, Owned<Table> tables, TrainingOptions options) {
    this.mpc = mpc;
    this.tables = tables;
    this.listener = options.listener();
    columns = PooledColumns.agree(mpc, tables, options);
    int[] starts = new int[mpc.parties().size() + 1];
    for (Party party : mpc.parties()) {
      int rows = Integer.parseInt(Exchange.revealFrom(party, () -> "" + tables.of(party).rows()));
      if (rows == 0) {
        throw new DataException(party.name() + " has no rows; every owner needs at least one");
      }
      starts[party.rank() + 1] = Math.addExact(starts[party.rank()], rows);
    }
    split = Split.of(starts[starts.length - 1], "the pool of all owners' tables", options);
    training =
        Owned.make(
            mpc, party -> split.trainingWithin(starts[party.rank()], starts[party.rank() + 1]));
  }

  static Examples stack(Session mpc, Owned<Table> tables, TrainingOptions options) {
    return new PooledRows(mpc, tables, options).stack();
  }

  private Examples stack() {
    listener.announce(
        "every owner holds the label, so their rows are pooled; all learn the pooled means, deviations and categories");
    PooledFeatures fitter = new PooledFeatures(mpc, tables, training);
    List<Feature> features = fitter.reveal(columns, split.training().length);
    if (features.isEmpty()) {
      throw Examples.nothingToLearnFrom();
    }
    Label label =
        new PooledLabel(mpc, tables, columns.label(), split.rows())
            .reveal(
                columns.numeric().contains(columns.label()),
                party -> fitter.trainingValues(party, columns.label()));
    listener.announce(
        label.scale() == null
            ? "the label is read as " + label.width() + " classes"
            : "the label is a number with many values, so this is regression");
    Preprocessing undamped = new Preprocessing(features, 1, label);
    Preprocessing.checkSize(
        "the pool of all owners' tables", split.rows(), Math.max(undamped.width(), label.width()));
    Preprocessing fitted = new Preprocessing(features, revealDamping(undamped), label);
    Owned<Holding> holdings = Owned.make(mpc, party -> hold(tables.of(party), fitted));
    List<Party> parties = mpc.parties();
    return new Examples(
        Tensor.cat(
            0,
            parties.stream()
                .map(p -> EncodedRows.secret(p, holdings.supply(p, Holding::features)))
                .toList()),
        Tensor.cat(
            0,
            parties.stream()
                .map(p -> EncodedRows.secret(p, holdings.supply(p, Holding::labels)))
                .toList()),
        split,
        label.width(),
        mpc.party(0),
        holdings,
        true);
  }

  /** The mean of the owners' largest variances, by their rows, bounds that of the pool. */
  private double revealDamping(Preprocessing undamped) {
    Owned<Double> variances =
        Owned.make(
            mpc,
            party -> {
              Table table = tables.of(party);
              return undamped.spelledAs(table).largestVariance(table, training.of(party));
            });
    BlindSums sums = new BlindSums(mpc, BlindSums.PRIME);
    if (!sums.revealAny(1, party -> List.of(Damping.factor(variances.of(party)) < 1)).get(0)) {
      return 1;
    }
    long[] total =
        sums.revealCounts(
            1, party -> new long[] {Math.round(variances.of(party) * training.of(party).length)});
    return Damping.factor((double) total[0] / split.training().length);
  }

  private Holding hold(Table table, Preprocessing pooled) {
    Set<String> used =
        pooled.fittedColumns().stream().map(Feature::column).collect(Collectors.toSet());
    Consumer<String> notes = listener::note;
    for (String key : columns.inputs()) {
      if (!used.contains(key)) {
        notes.accept(
            table.about(
                table.spelling(key),
                "left out, since it is constant over all owners' training rows, or text that differs in most rows"));
      }
    }
    Preprocessing fitted = pooled.spelledAs(table);
    fitted.fittedColumns().forEach(feature -> feature.review(table, notes));
    noteSpellings(table, fitted);
    List<String> raw =
        columns.inputs().stream()
            .filter(key -> used.contains(key) || columns.numeric().contains(key))
            .map(table::spelling)
            .toList();
    return new Holding(table, raw, fitted, fitted.features(table), fitted.targets(table));
  }

  private void noteSpellings(Table table, Preprocessing fitted) {
    for (Feature feature : fitted.fittedColumns()) {
      String merged =
          feature.scale() == null ? Text.mergedSpellings(table.text(feature.column())) : "";
      if (!merged.isEmpty()) {
        listener.note(table.about(feature.column(), "read as text" + merged));
      }
    }
    Label label = fitted.label();
    String doubts =
        label.scale() == null ? Label.doubts(table, Label.names(table, label.column())) : "";
    if (!doubts.isEmpty()) {
      listener.note(table.about(label.column(), "read as classes" + doubts));
    }
  }
}
