package io.crypten4j.data;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.data.internal.parties.Agreement;
import io.crypten4j.data.internal.regress.RegressionJob;
import java.util.Optional;
import java.util.function.Function;

/**
 * Fits a regression on several owners' columns of the same rows, with standard errors and no
 * penalty. A row with a missing cell at any owner is left out, in secret.
 *
 * <p>All parties learn who holds the label and the time, each owner's number of rows and of terms,
 * the number of Newton's steps, and the reason for any refusal. The recipient learns the terms'
 * names and results, and each column's scale to within a factor of two; for a linear model also the
 * number of rows that count, which a hidden join rounds down by up to an eighth.
 */
public final class JointRegression {
  private JointRegression() {}

  /**
   * Fits the model, at every party at once.
   *
   * @param recipient the name of the party that gets the coefficients; equal at all parties
   * @param tables gives a party's table, and is called at that party only
   * @return the coefficients at the recipient, and nothing at the others
   * @throws DataException at all parties if their options differ, their ids do not fit, the rows
   *     are too few, the columns are collinear or separate the label, or the fit does not converge.
   *     For a bad table, at its owner only: the others learn just who failed
   */
  public static Optional<Coefficients> revealTo(
      Session mpc, String recipient, Function<Party, Table> tables, RegressionOptions options) {
    RegressionJob job = new RegressionJob(mpc, options.plan());
    return Agreement.job(mpc, () -> job.revealTo(recipient, tables.andThen(Table::csv)))
        .map(Coefficients::new);
  }
}
