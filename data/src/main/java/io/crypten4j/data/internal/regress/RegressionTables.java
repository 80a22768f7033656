package io.crypten4j.data.internal.regress;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.join.IdAlignment;
import io.crypten4j.data.internal.join.IdMatching;
import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.text.Text;
import io.crypten4j.data.spi.LocalWork;
import java.util.List;
import java.util.function.Function;

/** The owners' tables, checked and lined up as far as the plan lets that be seen. */
final class RegressionTables {
  private final Session mpc;
  private final RegressionPlan plan;
  private final PartyLocal<CsvTable> tables;
  private final Owners owners;

  RegressionTables(Session mpc, RegressionPlan plan, Function<Party, CsvTable> source) {
    this.mpc = mpc;
    this.plan = plan;
    IdColumns id = plan.id();
    PartyLocal<CsvTable> whole =
        PartyLocal.make(
            mpc,
            party -> {
              CsvTable table = source.apply(party);
              table.notes().forEach(plan.notes());
              return id.identified(table, plan.notes());
            });
    Party labelOwner = holder(whole, "label", plan.label());
    Party anchor = plan.time().map(time -> holder(whole, "time", time)).orElse(labelOwner);
    IdAlignment.requireSameOrder(mpc, id);
    if (plan.matching() == Matching.ALIGNED) {
      IdAlignment.requireSameIds(mpc, party -> id.keys(whole.of(party)));
    }
    tables = plan.matching() == Matching.REVEALED ? matched(whole) : whole;
    owners =
        Owners.of(
            PartyLocal.make(mpc, party -> new OwnerBlock(tables.of(party), plan)),
            labelOwner,
            anchor);
  }

  private Party holder(PartyLocal<CsvTable> whole, String role, String column) {
    List<String> has =
        AllToAll.revealText(mpc, party -> String.valueOf(whole.of(party).has(column)));
    List<Party> holders =
        mpc.parties().stream()
            .filter(party -> Boolean.parseBoolean(has.get(party.rank())))
            .toList();
    if (holders.size() == 1) {
      return holders.get(0);
    }
    throw new DataException(
        "the %s %s is a column at %s; exactly one party's file must hold it%s"
            .formatted(
                role,
                Text.quote(column),
                holders.isEmpty()
                    ? "no party"
                    : String.join(" and ", holders.stream().map(Party::name).toList()),
                holders.isEmpty() ? "" : ", since regress does not take pooled rows"));
  }

  private PartyLocal<CsvTable> matched(PartyLocal<CsvTable> whole) {
    IdColumns id = plan.id();
    // A bad number is found out before an id is disclosed.
    LocalWork.atEachOwner(
        mpc,
        party -> {
          CsvTable table = whole.of(party);
          table.columns().stream()
              .filter(
                  column ->
                      !id.contains(column)
                          && !plan.columns().ignores(column)
                          && table.isNumeric(column))
              .forEach(table::numbers);
        });
    PartyLocal<int[]> matches =
        IdMatching.revealMatches(
            mpc, party -> id.spellings(whole.of(party)), id.exact(), OwnerBlock.leastRows(1));
    return PartyLocal.make(
        mpc,
        party -> {
          CsvTable table = whole.of(party);
          plan.notes()
              .accept(
                  "%s: every owner holds %s of its %s"
                      .formatted(
                          table.file(), matches.of(party).length, Text.count(table.rows(), "id")));
          return id.matched(table, matches.of(party));
        });
  }

  Owners owners() {
    return owners;
  }

  /** In the order of the anchor's rows. */
  JointRows share() {
    Function<Party, PlainTensor> words = owner -> owners.blocks().of(owner).words();
    // JOIN
    int rows = tables.of(mpc.self()).rows();
    return JointRows.of(
        owners,
        owner ->
            Tensor.secret(
                owner, Shape.of(rows, owners.words(owner)), DType.INT, () -> words.apply(owner)));
  }
}
