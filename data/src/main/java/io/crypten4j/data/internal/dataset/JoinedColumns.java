package io.crypten4j.data.internal.dataset;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.data.internal.cuts.OwnersCuts;
import io.crypten4j.data.internal.join.HiddenJoin;
import io.crypten4j.data.internal.join.IdAlignment;
import io.crypten4j.data.internal.join.IdMatching;
import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.EncodedTable;
import io.crypten4j.data.internal.prepare.EncodedTable.Widths;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.prepare.RoundedShares;
import io.crypten4j.data.internal.prepare.Split;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.spi.LocalWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Puts different columns of the same rows side by side. Each owner fits its own. */
public final class JoinedColumns {
  private JoinedColumns() {}

  /** Each owner's rows that have an id, or with matching those whose ids all hold. */
  public static PartyLocal<CsvTable> commonRows(
      Session mpc, PartyLocal<CsvTable> whole, DatasetOptions options) {
    IdColumns id = options.id();
    IdAlignment.requireSameOrder(mpc, id);
    PartyLocal<CsvTable> identified =
        PartyLocal.make(mpc, party -> id.identified(whole.of(party), options.listener()::note));
    return options.revealsMatches() ? matched(mpc, identified, options) : identified;
  }

  /** After a hidden join, the rows are those of the label's owner. */
  public static FittedDataset join(
      Party labelOwner,
      PartyLocal<CsvTable> tables,
      DatasetOptions options,
      PreprocessingRules rules) {
    Session mpc = labelOwner.session();
    PartyLocal<EncodedTable> encodedTables =
        PartyLocal.make(mpc, party -> EncodedTable.of(tables.of(party), options, rules));
    if (options.matching() == Matching.ALIGNED) {
      IdAlignment.requireSameIds(mpc, party -> options.id().keys(tables.of(party)));
    }
    List<Tensor> blocks = new ArrayList<>();
    List<OwnersCuts.Block> owners = new ArrayList<>();
    Optional<HiddenJoin> hidden =
        options.matching() == Matching.HIDDEN
            ? Optional.of(
                HiddenJoin.onto(
                    labelOwner,
                    party -> options.id().spellings(tables.of(party)),
                    options.id().exact(),
                    party -> encodedTables.of(party).features()))
            : Optional.empty();
    int rows = hidden.map(HiddenJoin::rows).orElse(tables.of(mpc.self()).rows());
    List<byte[]> allWidths =
        Purpose.of(
            "each owner's number of inputs and of classes",
            () -> AllToAll.revealBytes(mpc, party -> encodedTables.of(party).widths().encode()));
    int outputs = Widths.decode(labelOwner, allWidths).outputs();
    for (Party party : mpc.parties()) {
      Widths widths = Widths.decode(party, allWidths);

      if (widths.inputs() > 0) {
        Supplier<PlainTensor> own = encodedTables.supply(party, EncodedTable::features);
        boolean linesUp = hidden.isEmpty() || party.rank() == labelOwner.rank();
        owners.add(new OwnersCuts.Block(party, widths.inputs(), own, linesUp));
        blocks.add(
            linesUp
                ? RoundedShares.features(party, Shape.of(rows, widths.inputs()), own)
                : RoundedShares.rounded(hidden.get().columns(party)));
      }
    }
    if (blocks.isEmpty()) {
      throw FittedDataset.nothingToLearnFrom();
    }
    return new FittedDataset(
        new Dataset(
            Tensor.cat(1, blocks),
            RoundedShares.labels(
                labelOwner,
                Shape.of(rows, outputs),
                encodedTables.supply(labelOwner, EncodedTable::labels)),
            Split.of(rows, "the table of " + labelOwner.name(), options),
            outputs,
            Optional.of(labelOwner),
            new OwnersCuts(owners),
            hidden.map(HiddenJoin::matched)),
        new JoinedPreprocessing(encodedTables, labelOwner));
  }

  /** Each owner's rows with the ids that all hold, in an order that a resumed run repeats. */
  private static PartyLocal<CsvTable> matched(
      Session mpc, PartyLocal<CsvTable> tables, DatasetOptions options) {
    LocalWork.atEachOwner(mpc, party -> requireReadableNumbers(tables.of(party), options));
    PartyLocal<int[]> matches =
        IdMatching.revealMatches(
            mpc,
            party -> options.id().spellings(tables.of(party)),
            options.id().exact(),
            Split.MIN_ROWS);
    return PartyLocal.make(
        mpc,
        party ->
            options.id().matched(tables.of(party), matches.of(party), options.listener()::note));
  }

  /** Found out before an id is disclosed. */
  private static void requireReadableNumbers(CsvTable table, DatasetOptions options) {
    for (String column : table.columns()) {
      if (!options.id().contains(column)
          && !options.columns().ignores(column)
          && table.isNumeric(column)
          && PreprocessingRules.CURRENT.kind(table, column, options.columns()).hasNumbers()) {
        table.numbers(column);
      }
    }
  }
}
