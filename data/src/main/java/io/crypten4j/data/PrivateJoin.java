package io.crypten4j.data;

import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.data.internal.join.HiddenJoin;
import io.crypten4j.data.internal.join.IdMatching;
import io.crypten4j.data.internal.parties.Agreement;
import io.crypten4j.data.internal.parties.PartyLocal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Finds the ids that all of two or more owners hold, by private set intersection.
 *
 * <p>Every party learns each owner's number of ids, and, if they reveal the matches, the ids that
 * all hold. While they follow the program, no group of them learns more, not even what some of the
 * owners have in common.
 */
public final class PrivateJoin {
  private PrivateJoin() {}

  /**
   * Joins, at every party at once. Spelling does not count: letter case, Unicode forms, leading
   * zeros, thousands marks, {@code 123.0}. A missing id, such as {@code NULL}, matches nothing.
   *
   * @param ids gives a party's distinct ids, at most 10 million, and is called at that party only.
   *     Tabs part the cells of a key of several columns
   * @throws DataException at all parties if no id matches. For a repeated id, or one that has lost
   *     digits, at its owner only: the others learn just who failed
   */
  public static Matches revealMatches(Session mpc, Function<Party, List<String>> ids) {
    return join(mpc, ids, false);
  }

  /**
   * As {@link #revealMatches}, but compares the ids as they are written, and only an empty one is
   * missing. All parties must call the same of the two.
   */
  public static Matches revealExactMatches(Session mpc, Function<Party, List<String>> ids) {
    return join(mpc, ids, true);
  }

  /**
   * Puts the other owners' columns beside the anchor's rows, at every party at once, and discloses
   * no match. Every party learns only each owner's numbers of rows and columns, and their type.
   *
   * @param anchor the party whose rows, in its own order, are those of the result
   * @param ids as for {@link #revealMatches}
   * @param columns gives a matrix with a row for each of a party's ids, and is called at that party
   *     only, but not at the anchor. It may have no columns. Reals are rounded to the session's
   *     fractional bits
   * @throws DataException for a repeated id, or a real that is not finite or out of range, at its
   *     owner only: the others learn just who failed
   */
  public static HiddenMatches hideMatches(
      Party anchor, Function<Party, List<String>> ids, Function<Party, PlainTensor> columns) {
    return hide(anchor, ids, false, columns);
  }

  /** As {@link #hideMatches}, but compares the ids as {@link #revealExactMatches} does. */
  public static HiddenMatches hideExactMatches(
      Party anchor, Function<Party, List<String>> ids, Function<Party, PlainTensor> columns) {
    return hide(anchor, ids, true, columns);
  }

  private static HiddenMatches hide(
      Party anchor,
      Function<Party, List<String>> ids,
      boolean exact,
      Function<Party, PlainTensor> columns) {
    return new HiddenMatches(
        Agreement.job(anchor.session(), () -> HiddenJoin.onto(anchor, ids, exact, columns)));
  }

  private static Matches join(Session mpc, Function<Party, List<String>> ids, boolean exact) {
    PartyLocal<int[]> rows = Agreement.job(mpc, () -> IdMatching.revealMatches(mpc, ids, exact, 1));
    return new Matches(
        mpc.parties().stream()
            .filter(Party::isSelf)
            .collect(Collectors.toMap(Party::rank, rows::of)));
  }
}
