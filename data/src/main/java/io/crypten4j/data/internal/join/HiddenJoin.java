package io.crypten4j.data.internal.join;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.Coverage;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.RawWords;
import io.crypten4j.data.internal.join.OwnerRows.Outline;
import io.crypten4j.data.internal.parties.Agreement;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A left join onto one owner's rows, of whose matches no member learns anything. The parties learn
 * each owner's numbers of rows and of columns, and whether those are reals.
 */
public final class HiddenJoin {
  private final Tensor matched;
  private final Map<Integer, Tensor> columnsByRank = new HashMap<>();

  private HiddenJoin(Party anchor, PartyLocal<OwnerRows> own) {
    CircuitPsi psi = new CircuitPsi(anchor, own);
    Map<Party, Tensor> fetched = new LinkedHashMap<>();
    psi.senders().forEach(sender -> fetched.put(sender, psi.fetch(sender)));
    matched =
        fetched.values().stream()
            .map(words -> words.select(1, 0).eq(Integers.constant(0)))
            .reduce(Tensor::logicalAnd)
            .orElseThrow();
    int bits = Context.of(anchor.session()).fractionalBits();
    fetched.forEach(
        (sender, words) -> {
          Outline outline = psi.outline(sender);
          // Until here an unmatched row fills the ring, so it can only be integers.
          Tensor kept = words.slice(1, 1, 1 + outline.width()).keep(matched.unsqueeze(1));
          columnsByRank.put(
              sender.rank(),
              outline.real() ? Tensor.of(RawWords.asReals(Value.of(kept), bits)) : kept);
        });
  }

  /**
   * Joins, at every party at once.
   *
   * @param ids gives a party's distinct ids as it spells them. A missing one matches nothing
   * @param columns gives a row of reals or integers for each of them, at each party but the anchor.
   *     Reals are rounded to the session's fractional bits
   */
  public static HiddenJoin onto(
      Party anchor,
      Function<Party, List<String>> ids,
      boolean exact,
      Function<Party, PlainTensor> columns) {
    Session mpc = anchor.session();
    Coverage.requireTrustedParties(mpc.settings(), "a private join");
    Agreement.requireSameOptions(
        mpc,
        new TreeMap<>(Map.of("anchor", anchor.name(), "exact-ids", exact ? "given" : "not given")));
    Function<Party, OwnerRows> read =
        party -> {
          List<String> keys = new JoinIds(party, ids.apply(party), exact).keyOfEachRow();
          PlainTensor own =
              party.rank() == anchor.rank()
                  ? PlainTensor.of(new long[0], Shape.of(keys.size(), 0))
                  : columns.apply(party);
          return new OwnerRows(party, keys, own);
        };
    return new HiddenJoin(anchor, PartyLocal.make(mpc, read));
  }

  /** The anchor's number of rows. */
  public int rows() {
    return matched.size(0);
  }

  /** Secret booleans: whether all owners hold a row's id. */
  public Tensor matched() {
    return matched;
  }

  /** Another owner's secret columns. They are exactly zero where a row is not {@link #matched}. */
  public Tensor columns(Party owner) {
    Tensor columns = columnsByRank.get(owner.rank());
    if (columns == null) {
      throw new IllegalArgumentException(
          owner.name() + " is the anchor of the join, so its own columns are in order already");
    }
    return columns;
  }
}
