package io.crypten4j.data.internal.pool;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.cuts.PooledCuts;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.dataset.FittedDataset;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.pool.PooledSchema.Column;
import io.crypten4j.data.internal.pool.PooledSchema.Values;
import io.crypten4j.data.internal.prepare.Damping;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.JobEvents;
import io.crypten4j.data.internal.prepare.Label;
import io.crypten4j.data.internal.prepare.RoundedShares;
import io.crypten4j.data.internal.prepare.SecretRows;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.Text;
import io.crypten4j.data.spi.LocalWork;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Stacks tables with the same columns and different rows, under one secret preprocessing. */
public final class PooledRows {
  private final PooledTables pool;
  private final Session mpc;
  private final JobEvents listener;

  private PooledRows(PooledTables pool, JobEvents listener) {
    this.pool = pool;
    this.mpc = pool.mpc();
    this.listener = listener;
  }

  public static FittedDataset stack(PooledTables pool, DatasetOptions options) {
    return new PooledRows(pool, options.listener()).stack(options);
  }

  private FittedDataset stack(DatasetOptions options) {
    listener.announce(
        "every owner holds the label, so their rows are pooled; the pool's means, deviations and categories stay secret");
    String labelKey = pool.columns().label();
    PooledLabel label = new PooledLabel(mpc, pool.tables(), labelKey, pool.split().rows());
    boolean numeric = pool.columns().numeric().contains(labelKey);
    if (numeric) {
      pool.requireSameUnits(List.of(labelKey));
    }
    List<String> classes = label.revealClasses(numeric, options, pool.rules());
    boolean guessed = numeric && classes.size() != 2 && options.columns().regression().isEmpty();
    listener.announce(
        (classes.isEmpty()
                ? Label.REGRESSION
                : "the label is read as " + classes.size() + " classes")
            + (guessed ? Label.OVERRIDE : ""));
    TablePreprocessing.checkSize(PooledTables.NAME, pool.split().rows(), classes.size());
    PooledFeatures features = new PooledFeatures(pool);
    PartyLocal<PooledSchema> schemas =
        PartyLocal.make(
            mpc,
            party -> {
              CsvTable table = pool.tables().of(party);
              PooledSchema own =
                  new PooledSchema(
                      pool.rules(),
                      features.columnsOf(party),
                      table.spelling(labelKey),
                      classes.isEmpty() ? classes : label.spelledBy(party, classes));
              review(table, own);
              return own;
            });
    PooledSchema schema = schemas.of(mpc.self());

    Map<String, Tensor> state = features.state();
    Tensor y = classes.isEmpty() ? amounts(state) : oneHot(classes);
    PooledEncoding encoding = new PooledEncoding(schema, state);
    Tensor offsets = encoding.inColumnOrder(features.offsets());
    PartyLocal<Values> values =
        PartyLocal.make(mpc, p -> schemas.of(p).valuesOf(pool.tables().of(p), listener::note));
    Tensor centred =
        stacked(p -> encoding.raw(p, pool.rows(p), () -> values.of(p)).inputs()).sub(offsets);
    Tensor factors = schema.factors();
    Tensor gains =
        options.isDamped(pool.rules())
            ? RoundedShares.rounded(damping(centred, factors).mul(factors))
            : factors;
    state.put(PooledEncoding.OFFSETS, offsets);
    state.put(PooledEncoding.GAINS, gains);
    PooledPreprocessing fitted = new PooledPreprocessing(pool, schemas, encoding);
    return new FittedDataset(
        new Dataset(
            RoundedShares.rounded(centred.mul(gains)),
            y,
            pool.split(),
            schema.outputs(),
            Optional.of(mpc.party(0)),
            new PooledCuts(fitted.twoValuedInputs()),
            Optional.empty()),
        fitted);
  }

  /** The mean of the owners' largest variances, by their rows, bounds that of the pool. */
  private Tensor damping(Tensor centred, Tensor factors) {
    // A finer precision has less range, and a small owner's variance may be large.
    double shrink = Math.scalb(1.0, -Math.max(0, mpc.settings().fractionalBits() - 16) / 2);
    Tensor mean = Tensor.scalar(0);
    for (Party party : mpc.parties()) {
      int[] rows = pool.training(party);
      if (rows.length > 0) {
        long start = pool.starts().get(party.rank());
        long[] sample = Arrays.stream(Damping.sample(rows)).mapToLong(row -> start + row).toArray();
        Tensor variance =
            Damping.largestVariance(
                centred.indexSelect(0, Tensor.ofLongs(sample)).mul(factors.mul(shrink)));
        double weight = (double) rows.length / pool.split().training().length;
        mean = mean.add(variance.mul(weight / (shrink * shrink)));
      }
    }
    return Damping.factor(mean);
  }

  private Tensor oneHot(List<String> classes) {
    String key = pool.columns().label();
    Function<CsvTable, PlainTensor> encode =
        table -> new Label(table.spelling(key), null, classes).encode(table);
    return stacked(
        party ->
            RoundedShares.labels(
                party,
                Shape.of(pool.rows(party), classes.size()),
                pool.tables().supply(party, encode)));
  }

  /** Reveals whether the label is constant, and whether one is too far out. */
  private Tensor amounts(Map<String, Tensor> state) {
    String key = pool.columns().label();
    SecretScales scale = pool.fitScales(1, pool.trainingNumbers(List.of(key)));
    if (!Purpose.of("whether the label varies", () -> scale.varies().reveal()).toBooleans()[0]) {
      throw new DataException(
          "the label " + Text.quote(key) + " is constant in the training rows of all owners");
    }
    state.put(PooledEncoding.LABEL, scale.state());
    Standardiser standardiser = new Standardiser(scale, Label.MAX_DEVIATIONS);
    PartyLocal<List<double[]>> labels =
        PartyLocal.make(
            mpc,
            p -> List.of(Label.numbers(pool.tables().of(p), pool.tables().of(p).spelling(key))));
    return stacked(
        party -> {
          SecretRows own = standardiser.encode(party, pool.rows(party), () -> labels.of(party));
          Optional<PlainTensor> far =
              Purpose.of(
                  "which of the recipient's own labels lie too far out",
                  () -> own.repaired().get().revealTo(party));
          LocalWork.run(mpc, () -> far.ifPresent(rows -> refuseAny(party, rows.toBooleans())));
          return own.inputs();
        });
  }

  private void refuseAny(Party party, boolean[] far) {
    CsvTable table = pool.tables().of(party);
    for (int row = 0; row < far.length; row++) {
      if (far[row]) {
        throw Label.tooFar(table, row, table.spelling(pool.columns().label()));
      }
    }
  }

  private Tensor stacked(Function<Party, Tensor> rows) {
    return Tensor.cat(0, mpc.parties().stream().map(rows).toList());
  }

  private void review(CsvTable table, PooledSchema own) {
    for (Column column : own.columns()) {
      String name = column.column();
      if (column.codes() && column.inputs() > 0) {
        listener.note(table.about(name, "read as codes with " + column.inputs() + " categories"));
      } else if (column.howRead().dates() != null) {
        listener.note(table.about(name, "read as dates, which count in days"));
      } else if (column.inputs() == 0
          && own.used(true).stream().noneMatch(c -> c.column().equals(name))) {
        listener.note(
            table.about(
                name,
                "left out, since it is constant over all owners' training rows, or text that differs in most rows"));
      } else if (!column.numeric() && !Text.mergedSpellings(table.text(name)).isEmpty()) {
        listener.note(table.about(name, "read as text" + Text.mergedSpellings(table.text(name))));
      }
    }
    String doubts =
        own.classes().isEmpty() ? "" : Label.doubts(table, Label.names(table, own.label()));
    if (!doubts.isEmpty()) {
      listener.note(table.about(own.label(), "read as classes" + doubts));
    }
  }
}
