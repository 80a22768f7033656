package io.crypten4j.data.internal.overlap;

import io.crypten4j.autograd.SecretRandom;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Coverage;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.join.HiddenJoin;
import io.crypten4j.data.internal.join.IdAlignment;
import io.crypten4j.data.internal.parties.Agreement;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.IdKeys;
import io.crypten4j.data.internal.stats.WideIntegers;
import io.crypten4j.data.internal.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One party's side of an overlap. The owner of the groups is the anchor of a {@link HiddenJoin}, or
 * without groups the owner of the amounts.
 */
public final class OverlapJob {
  private final Session mpc;
  private final OverlapQuery query;
  private final Party anchor;

  /** The owner of the amounts, or the anchor if rows are only counted. */
  private final Party counter;

  private final PartyLocal<IdRows> ids;
  private final PartyLocal<Groups> groups;
  private final PartyLocal<Tallies> tallies;

  private OverlapJob(
      Session mpc, OverlapQuery query, PartyLocal<CsvTable> tables, Consumer<String> notes) {
    this.mpc = mpc;
    this.query = query;
    Optional<Party> ofAmounts = query.column().map(name -> ownerOf("--column", name, tables));
    // Every owner has the columns of the key.
    Optional<Party> ofGroups =
        query
            .groupBy()
            .filter(name -> !query.id().contains(name))
            .map(name -> ownerOf("--group-by", name, tables));
    anchor = ofGroups.or(() -> ofAmounts).orElse(mpc.party(0));
    counter = ofAmounts.orElse(anchor);
    ids = PartyLocal.make(mpc, party -> readIds(party, tables.of(party), notes));
    groups =
        PartyLocal.makeAt(
            anchor,
            () ->
                query
                    .groupBy()
                    .map(name -> Groups.by(tables.of(anchor), name, ids.of(anchor), notes))
                    .orElseGet(() -> Groups.single(ids.of(anchor))));
    tallies =
        PartyLocal.makeAt(
            counter,
            () ->
                query
                    .column()
                    .map(
                        name -> Tallies.ofAmounts(tables.of(counter), name, ids.of(counter), notes))
                    .orElseGet(() -> Tallies.ofRows(ids.of(counter))));
  }

  /** Empty at all but the recipient. The function runs at the party that it is given. */
  public static Optional<List<GroupTotal>> revealTo(
      Session mpc,
      String recipient,
      Function<Party, CsvTable> tables,
      OverlapQuery query,
      Consumer<String> notes) {
    Coverage.requireTrustedParties(mpc.settings(), "a private join");
    Map<String, String> shared = query.shared();
    shared.put("reveal-to", recipient);
    Agreement.requireSameOptions(mpc, shared);
    Party receiver = mpc.party(recipient);
    IdAlignment.requireSameOrder(mpc, query.id());
    return new OverlapJob(mpc, query, PartyLocal.make(mpc, tables), notes).revealTo(receiver);
  }

  private Party ownerOf(String flag, String column, PartyLocal<CsvTable> tables) {
    List<Party> owners =
        Purpose.of(
            "who holds the column of groups or of amounts",
            () -> AllToAll.revealWho(mpc, party -> tables.of(party).has(column)));
    if (owners.size() != 1) {
      throw new DataException(
          "%s is %s, but %s"
              .formatted(
                  flag,
                  Text.quote(column),
                  owners.isEmpty()
                      ? "no owner's table has that column"
                      : owners.stream().map(Party::name).collect(Collectors.joining(" and "))
                          + " each have that column; rename it in all tables but one"));
    }
    return owners.get(0);
  }

  private IdRows readIds(Party party, CsvTable table, Consumer<String> notes) {
    table.notes().forEach(notes);
    boolean mayRepeat = query.column().isPresent() && party.rank() == counter.rank();
    List<String> keys = mayRepeat ? query.id().keysWithRepeats(table) : query.id().keys(table);
    int missing = Collections.frequency(keys, IdKeys.MISSING);
    if (missing > 0) {
      notes.accept(
          table.about(
              query.id().names().get(0),
              "left out " + Text.count(missing, "row") + " whose id is missing"));
    }
    return new IdRows(keys);
  }

  private Optional<List<GroupTotal>> revealTo(Party recipient) {
    Tensor byRow = matchedTallies();
    int slots = Groups.slots(byRow.size(0));
    Tensor totals =
        new Partition(anchor, byRow.size(0), slots, row -> groups.of(anchor).slot(row)).sums(byRow);
    Tensor used = Integers.from(anchor, Shape.of(slots), groups.supply(anchor, Groups::used));
    Tensor released = Suppression.released(totals, Integers.isPositive(used));
    Tensor results =
        Tensor.cat(
            1,
            totals.narrow(1, Tallies.COUNT, 1),
            // Sums of limbs would tell more of the amounts than their total does.
            WideIntegers.carried(totals.narrow(1, Tallies.SUM, Tallies.LIMBS).t()).t(),
            Integers.from(
                anchor,
                Shape.of(slots, Groups.NAME_WORDS),
                groups.supply(anchor, Groups::nameWords)));
    // The gaps between the slots would show how many groups were withheld.
    return Purpose.of(
            "each released group's name, count and sum",
            () ->
                SecretRandom.of(mpc)
                    .shuffle(results.keep(released.unsqueeze(1)))
                    .revealTo(recipient))
        .map(OverlapJob::decode);
  }

  /** What each of the anchor's rows adds to its group: nothing, unless all owners hold its id. */
  private Tensor matchedTallies() {
    HiddenJoin join =
        HiddenJoin.onto(anchor, party -> ids.of(party).joinKeys(), true, this::columnsOf);
    if (counter.rank() != anchor.rank()) {
      return join.columns(counter);
    }
    int rows = join.rows();
    Tensor matched = join.matched();
    if (query.column().isPresent()) {
      Partition byId = new Partition(anchor, rows, rows, row -> ids.of(anchor).firstRow(row));
      matched = Integers.isPositive(byId.spread(matched.to(DType.INT)));
    }
    return Integers.from(
            anchor,
            Shape.of(rows, Tallies.WIDTH),
            () -> tallies.of(anchor).byRow(groups.of(anchor)))
        .keep(matched.unsqueeze(1));
  }

  private PlainTensor columnsOf(Party party) {
    int rows = ids.of(party).size();
    return party.rank() == counter.rank()
        ? PlainTensor.of(tallies.of(party).byId(), Shape.of(rows, Tallies.WIDTH))
        : PlainTensor.of(new long[0], Shape.of(rows, 0));
  }

  private static List<GroupTotal> decode(PlainTensor results) {
    long[] words = results.toLongs();
    int width = results.shape().size(1);
    List<GroupTotal> found = new ArrayList<>();
    for (int at = 0; at < words.length; at += width) {
      int name = at + 1 + Tallies.LIMBS;
      if (words[at] > 0) {
        found.add(
            new GroupTotal(
                Groups.name(Arrays.copyOfRange(words, name, at + width)),
                words[at],
                Tallies.amount(Arrays.copyOfRange(words, at + 1, name))));
      }
    }
    return GroupTotal.sorted(found);
  }
}
