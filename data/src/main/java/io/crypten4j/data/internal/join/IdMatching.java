package io.crypten4j.data.internal.join;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.Coverage;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.Hashes;
import io.crypten4j.data.internal.parties.Agreement;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.text.Text;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds each owner's rows whose ids all hold, in an order that is the same at all. */
public final class IdMatching {
  private IdMatching() {}

  /**
   * Refuses fewer matches than are of use. That protects nothing: the parties have found them when
   * they count them.
   */
  public static PartyLocal<int[]> revealMatches(
      Session mpc, Function<Party, List<String>> ids, boolean exact, int atLeast) {
    Coverage.requireTrustedParties(mpc.settings(), "a private join");
    Agreement.requireSameOptions(mpc, Map.of("exact-ids", exact ? "given" : "not given"));
    PartyLocal<JoinIds> own =
        PartyLocal.make(mpc, party -> new JoinIds(party, ids.apply(party), exact));
    PartyLocal<int[]> places =
        Purpose.of(
            "the ids that all owners hold",
            () ->
                PrivateSetIntersection.intersect(
                    mpc, party -> own.of(party).presentKeys(), atLeast));
    int count = count(places);
    if (count < atLeast) {
      throw new DataException(
          (count == 0
                  ? "the owners have no id in common"
                  : "the owners have only " + Text.count(count, "id") + " in common")
              + (atLeast > 1 ? ", and at least " + atLeast + " are needed" : "")
              + (exact
                  ? "; exact ids must be spelled alike, letter case and leading zeros included"
                  : "; check that all name the same kind of id, and any --encoding"));
    }
    PartyLocal<int[]> byKey = PartyLocal.make(mpc, party -> own.of(party).rows(places.of(party)));
    PartyLocal<int[]> bySpelling =
        PartyLocal.make(mpc, party -> own.of(party).sortedBySpelling(byKey.of(party)));
    // An owner whose two orders are the same has the result already, and so learns nothing here.
    Function<Party, List<String>> order =
        party ->
            List.of(
                Arrays.equals(byKey.of(party), bySpelling.of(party))
                    ? "by key at " + party.name()
                    : HexFormat.of()
                        .formatHex(Hashes.ofCells(own.of(party).keysOf(bySpelling.of(party)))));
    boolean sameOrder =
        count(
                Purpose.of(
                    "whether all owners spell the matched ids in one order",
                    () -> PrivateSetIntersection.intersect(mpc, order, 1)))
            == 1;
    return sameOrder ? bySpelling : byKey;
  }

  /** It is the same at every party. */
  private static int count(PartyLocal<int[]> matches) {
    return matches.byName().values().iterator().next().length;
  }
}
