package io.crypten4j.data;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.data.internal.overlap.OverlapJob;
import io.crypten4j.data.internal.parties.Agreement;
import java.util.Optional;
import java.util.function.Function;

/**
 * The count, sum and mean of each group, over the rows whose ids all owners hold.
 *
 * <p>No member learns which ids match. All parties learn each owner's number of rows, and who has
 * the named columns. The recipient learns the groups of at least 10 matched ids. If the other
 * groups have fewer than that together, the smallest of these is withheld too, so no total gives
 * them away.
 */
public final class JointOverlap {
  private JointOverlap() {}

  /**
   * Computes the groups, at every party at once.
   *
   * @param recipient the name of the party that gets the result; equal at all parties
   * @param tables gives a party's table, and is called at that party only
   * @return the result at the recipient, and nothing at the others
   * @throws DataException at all parties if their options differ, or if a named column is not in
   *     exactly one table. For a bad table, at its owner only: the others learn just who failed
   */
  public static Optional<Overlap> revealTo(
      Session mpc, String recipient, Function<Party, Table> tables, OverlapOptions options) {
    return Agreement.job(
            mpc,
            () ->
                OverlapJob.revealTo(
                    mpc, recipient, tables.andThen(Table::csv), options.query, options.notes))
        .map(totals -> new Overlap(totals, options.query.column().isPresent()));
  }
}
