package io.crypten4j.data.internal.predict;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Coverage;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.join.IdAlignment;
import io.crypten4j.data.internal.join.IdMatching;
import io.crypten4j.data.internal.parties.Agreement;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.parties.PrivateMessage;
import io.crypten4j.data.internal.prepare.EncodedTable.Widths;
import io.crypten4j.data.internal.prepare.Label;
import io.crypten4j.data.internal.prepare.PredictionRows;
import io.crypten4j.data.internal.prepare.SecretRows;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.train.ModelFolder;
import io.crypten4j.data.spi.LocalWork;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** One party's run of a prediction with a saved model. */
public final class PredictionJob {
  private record Rows(CsvTable table, TablePreprocessing fitted, PredictionRows encoded) {}

  private final Session mpc;
  private final IdColumns id;
  private final Consumer<String> notes;
  private final boolean revealMatches;
  private final boolean revealProbabilities;
  private final Map<String, Rows> own = new HashMap<>();

  public PredictionJob(
      Session mpc,
      IdColumns id,
      boolean revealMatches,
      boolean revealProbabilities,
      Consumer<String> notes) {
    this.mpc = mpc;
    this.id = id;
    this.notes = notes;
    this.revealMatches = revealMatches;
    this.revealProbabilities = revealProbabilities;
  }

  /** Empty at all but the recipient. The function runs at the party that it is given. */
  public Optional<ScoredRows> revealTo(
      String recipient, Path modelFolder, Function<Party, CsvTable> tables) {
    ModelFolder folder = new ModelFolder(modelFolder);
    Agreement.requireSameOptions(
        mpc,
        new TreeMap<>(
            Map.of(
                "reveal-to",
                recipient,
                "reveal-matches",
                String.valueOf(revealMatches),
                "reveal-probabilities",
                String.valueOf(revealProbabilities))));
    Party receiver = mpc.party(recipient);

    LoadedShares saved = folder.load(mpc);
    if (ModelFolder.isPooled(saved)) {
      Coverage.requireTrustedParties(mpc.settings(), "a model of pooled rows");
      if (revealMatches) {
        throw new DataException(
            "the model is of pooled rows and scores the recipient's own; leave out --reveal-matches");
      }
      return new PooledPrediction(receiver, folder, saved, notes)
          .reveal(() -> tables.apply(receiver), id, revealProbabilities);
    }
    locally(party -> read(tables.apply(party), folder.readPreprocessing(party, saved)));
    Agreement.requireSameOptions(mpc, id.shared());
    IdAlignment.requireSameOrder(mpc, id);
    List<byte[]> announced =
        Purpose.of(
            "each owner's number of inputs and of classes",
            () -> AllToAll.revealBytes(mpc, party -> Widths.of(rows(party).fitted()).encode()));
    List<Widths> widths =
        mpc.parties().stream().map(party -> Widths.decode(party, announced)).toList();
    // Found out before an id is disclosed.
    widths.forEach(owner -> ModelOutputs.requireClassesFor(revealProbabilities, owner.outputs()));
    if (revealMatches) {
      PartyLocal<int[]> matches =
          IdMatching.revealMatches(mpc, party -> id.spellings(rows(party).table()), id.exact(), 1);
      locally(party -> matched(rows(party), matches.of(party)));
    } else {
      IdAlignment.requireSameIds(mpc, party -> id.keys(rows(party).table()));
    }
    return run(saved, widths, receiver);
  }

  private void locally(Function<Party, Rows> work) {
    LocalWork.atEachOwner(mpc, party -> own.put(party.name(), work.apply(party)));
  }

  private Rows read(CsvTable whole, TablePreprocessing fitted) {
    CsvTable table = id.identified(PredictionRows.withRows(whole, notes), notes);
    // With matching, this only shows any absent column or bad number before an id is disclosed.
    return new Rows(
        table, fitted, PredictionRows.of(table, fitted, revealMatches ? note -> {} : notes));
  }

  private Rows matched(Rows all, int[] rows) {
    CsvTable table = all.table();
    CsvTable matched = id.matched(table, rows, notes);
    return new Rows(matched, all.fitted(), PredictionRows.of(matched, all.fitted(), notes));
  }

  private Optional<ScoredRows> run(LoadedShares saved, List<Widths> allWidths, Party recipient) {
    List<SecretRows> blocks = new ArrayList<>();
    Party labelOwner = recipient;
    int outputs = 0;
    // The training's order of the parties is that of the model's inputs.
    for (String name : saved.info().parties()) {
      Party party = mpc.party(name);
      Widths widths = allWidths.get(party.rank());
      if (widths.inputs() > 0) {
        blocks.add(
            PredictionRows.secret(
                party,
                Shape.of(rows(mpc.self()).table().rows(), widths.inputs()),
                () -> rows(party).encoded()));
      }
      if (widths.outputs() > 0 && outputs > 0) {
        throw new DataException(
            labelOwner.name() + " and " + name + " both say that the label is theirs");
      }
      if (widths.outputs() > 0) {
        labelOwner = party;
        outputs = widths.outputs();
      }
    }
    Optional<ModelOutputs> answers =
        ModelOutputs.reveal(
            saved, SecretRows.beside(blocks), outputs, revealProbabilities, recipient);
    return decoding(recipient, labelOwner)
        .map(
            decoding ->
                ScoredRows.of(rows(recipient).table(), id, decoding, answers.orElseThrow(), notes));
  }

  private Optional<LabelDecoding> decoding(Party recipient, Party labelOwner) {
    return Purpose.of(
        "the names of the classes, or the label's mean and deviation",
        () ->
            PrivateMessage.revealTo(
                recipient,
                labelOwner,
                LabelDecoding.class,
                () -> {
                  Label label = rows(labelOwner).fitted().label();
                  return new LabelDecoding(label.scale(), label.classes());
                }));
  }

  private Rows rows(Party party) {
    return Objects.requireNonNull(own.get(party.name()));
  }
}
