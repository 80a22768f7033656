package io.crypten4j.data.internal.regress;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.dataset.JoinedColumns;
import io.crypten4j.data.internal.join.HiddenJoin;
import io.crypten4j.data.internal.join.IdAlignment;
import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.Text;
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
    PartyLocal<CsvTable> whole = PartyLocal.make(mpc, source);
    whole.byName().values().forEach(table -> table.notes().forEach(plan.notes()));
    Party labelOwner = holder(whole, "label", plan.label());
    Party anchor = plan.time().map(time -> holder(whole, "time", time)).orElse(labelOwner);
    plan.columns().requireKnown(mpc, whole, plan::reserves);
    tables = JoinedColumns.commonRows(mpc, whole, plan.forMatching());
    if (plan.matching() == Matching.ALIGNED) {
      IdAlignment.requireSameIds(mpc, party -> plan.id().keys(tables.of(party)));
    }
    owners =
        Owners.of(
            PartyLocal.make(mpc, party -> new OwnerBlock(tables.of(party), plan)),
            labelOwner,
            anchor);
  }

  private Party holder(PartyLocal<CsvTable> whole, String role, String column) {
    List<Party> holders =
        Purpose.of(
            "who holds the label or the times",
            () -> AllToAll.revealWho(mpc, party -> whole.of(party).has(column)));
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

  Owners owners() {
    return owners;
  }

  /** In the order of the anchor's rows. */
  JointRows share() {
    if (plan.matching() != Matching.HIDDEN) {
      int rows = tables.of(mpc.self()).rows();
      return JointRows.of(owners, owner -> input(owner, rows));
    }
    Party anchor = owners.anchor();
    HiddenJoin join =
        HiddenJoin.onto(
            anchor,
            party -> plan.id().spellings(tables.of(party)),
            plan.id().exact(),
            party -> owners.blocks().of(party).words());
    return JointRows.of(
        owners,
        owner -> owner.rank() == anchor.rank() ? input(owner, join.rows()) : join.columns(owner));
  }

  private Tensor input(Party owner, int rows) {
    return Tensor.secret(
        owner,
        Shape.of(rows, owners.words(owner)),
        DType.INT,
        owners.blocks().supply(owner, OwnerBlock::words));
  }
}
