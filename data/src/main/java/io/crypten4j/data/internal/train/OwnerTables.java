package io.crypten4j.data.internal.train;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Coverage;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.dataset.FittedDataset;
import io.crypten4j.data.internal.dataset.JoinedColumns;
import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.pool.PooledRows;
import io.crypten4j.data.internal.pool.PooledTables;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The rows that the owners bring to a training. Who holds the label tells how they fit together.
 *
 * @param labelOwner empty if all hold the label, and so pool their rows
 */
record OwnerTables(Session mpc, PartyLocal<CsvTable> tables, Optional<Party> labelOwner) {
  static OwnerTables gather(Session mpc, Function<Party, CsvTable> source, DatasetOptions options) {
    PartyLocal<CsvTable> tables =
        PartyLocal.make(mpc, party -> checked(source.apply(party), options));
    options.columns().requireKnown(mpc, tables, options::reserves);
    List<Party> labelOwners =
        Purpose.of(
            "who holds the label",
            () -> AllToAll.revealWho(mpc, party -> tables.of(party).has(options.label())));
    if (labelOwners.size() == 1) {
      return new OwnerTables(
          mpc, JoinedColumns.commonRows(mpc, tables, options), Optional.of(labelOwners.get(0)));
    }
    if (labelOwners.size() == mpc.parties().size() && options.matching() == Matching.ALIGNED) {
      Coverage.requireTrustedParties(mpc.settings(), "training on pooled rows");
      return new OwnerTables(mpc, tables, Optional.empty());
    }
    throw new DataException(
        "the label "
            + Text.quote(options.label())
            + " is a column at "
            + (labelOwners.isEmpty()
                ? "no party"
                : String.join(" and ", labelOwners.stream().map(Party::name).toList()))
            + "; exactly one party's file must hold it, or all if they pool their rows"
            + (options.matching() == Matching.ALIGNED
                ? ""
                : ", which goes without --reveal-matches and --join"));
  }

  /** Passes on the notes, and refuses bad ids. */
  static CsvTable checked(CsvTable table, DatasetOptions options) {
    table.notes().forEach(options.listener()::note);
    options.id().keys(table);
    return table;
  }

  boolean arePooled() {
    return labelOwner.isEmpty();
  }

  FittedDataset encode(DatasetOptions options, PreprocessingRules rules) {
    return labelOwner
        .map(owner -> JoinedColumns.join(owner, tables, options, rules))
        .orElseGet(
            () -> PooledRows.stack(PooledTables.agree(mpc, tables, options, rules), options));
  }
}
