package io.crypten4j.data.internal.predict;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.pool.PooledEncoding;
import io.crypten4j.data.internal.pool.PooledPreprocessing;
import io.crypten4j.data.internal.pool.PooledSchema;
import io.crypten4j.data.internal.pool.PooledSchema.Values;
import io.crypten4j.data.internal.prepare.Label;
import io.crypten4j.data.internal.prepare.PredictionRows;
import io.crypten4j.data.internal.prepare.Scale;
import io.crypten4j.data.internal.prepare.SecretRows;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.train.ModelFolder;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Scores the recipient's own rows with a model of pooled rows. The others lend their shares, need
 * no table, and learn the number of rows.
 */
final class PooledPrediction {
  private final Party recipient;
  private final Session mpc;
  private final ModelFolder folder;
  private final LoadedShares saved;
  private final Consumer<String> notes;

  private record Inputs(SecretRows rows, int outputs, Optional<LabelDecoding> decoding) {}

  PooledPrediction(
      Party recipient, ModelFolder folder, LoadedShares saved, Consumer<String> notes) {
    this.recipient = recipient;
    this.mpc = recipient.session();
    this.folder = folder;
    this.saved = saved;
    this.notes = notes;
  }

  /** The supplier runs at the recipient only. */
  Optional<ScoredRows> reveal(Supplier<CsvTable> source, IdColumns id, boolean probabilities) {
    mpc.parties().stream()
        .filter(party -> party.isSelf() && party.rank() != recipient.rank())
        .forEach(
            party ->
                notes.accept(
                    "the model is of pooled rows, so only the rows of %s are scored, and none of %s"
                        .formatted(recipient.name(), party.name())));
    PartyLocal<CsvTable> table =
        PartyLocal.makeAt(
            recipient,
            () -> {
              CsvTable own = PredictionRows.withRows(source.get(), notes);
              id.checked(own);
              return own;
            });
    Inputs inputs =
        ModelFolder.hasSecretFit(saved)
            ? onShares(table, probabilities)
            : inTheClear(table, probabilities);
    return ModelOutputs.reveal(saved, inputs.rows(), inputs.outputs(), probabilities, recipient)
        .map(
            answers ->
                ScoredRows.of(
                    table.of(recipient), id, inputs.decoding().orElseThrow(), answers, notes));
  }

  private Inputs onShares(PartyLocal<CsvTable> table, boolean probabilities) {
    PartyLocal<PooledSchema> schemas =
        PartyLocal.make(mpc, party -> PooledSchema.read(folder.checkedPreprocessing(party, saved)));
    PartyLocal<Values> values =
        PartyLocal.makeAt(
            recipient, () -> schemas.of(recipient).valuesOf(table.of(recipient), notes));
    PooledSchema schema = schemas.of(mpc.self());
    ModelOutputs.requireClassesFor(probabilities, schema.outputs());
    PooledEncoding encoding = PooledEncoding.load(schema, ModelFolder.tensors(saved));
    SecretRows rows = encoding.encode(recipient, () -> values.of(recipient));
    List<Scale> label = PooledPreprocessing.reveal(encoding, PooledEncoding.LABEL, recipient);
    return new Inputs(
        rows,
        schema.outputs(),
        recipient.isSelf()
            ? Optional.of(
                new LabelDecoding(
                    label.isEmpty() ? null : label.get(0), schemas.of(recipient).classes()))
            : Optional.empty());
  }

  /** In a model of version 1, every owner has the pool's preprocessing. */
  private Inputs inTheClear(PartyLocal<CsvTable> table, boolean probabilities) {
    PartyLocal<TablePreprocessing> fitted =
        PartyLocal.make(mpc, party -> folder.readPreprocessing(party, saved));
    PartyLocal<PredictionRows> rows =
        PartyLocal.makeAt(
            recipient, () -> PredictionRows.of(table.of(recipient), fitted.of(recipient), notes));
    Label label = fitted.of(mpc.self()).label();
    ModelOutputs.requireClassesFor(probabilities, label.width());
    int count =
        Announced.count(
            recipient,
            Purpose.of(
                "the number of rows to score",
                () -> AllToAll.revealTextFrom(recipient, () -> "" + table.of(recipient).rows())));
    return new Inputs(
        PredictionRows.secret(
            recipient, Shape.of(count, fitted.of(mpc.self()).width()), () -> rows.of(recipient)),
        label.width(),
        Optional.of(new LabelDecoding(label.scale(), label.classes())));
  }
}
