package io.crypten4j.data;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.data.internal.parties.Agreement;
import io.crypten4j.data.internal.predict.PredictionJob;
import java.util.Optional;
import java.util.function.Function;

/**
 * Scores new rows with the shares that a {@link JointTraining} saved. The model stays secret.
 *
 * <p>All parties learn whether their ids line up, and the number of rows; or what a {@link
 * PrivateJoin} discloses. The recipient learns each row's prediction, whether any owner's value in
 * it was capped or unknown, and the names of all classes or else the label's mean and deviation. If
 * all parties {@linkplain PredictionOptions#withRevealProbabilities agree}, it also learns each
 * row's probabilities.
 */
public final class JointPrediction {
  private JointPrediction() {}

  /**
   * Predicts, at every party at once.
   *
   * @param recipient the name of the party that gets the predictions; equal at all parties
   * @param tables gives a party's new rows, and is called at that party only. It needs the columns
   *     that the model uses, in any order; others, such as the label, are ignored. A model of
   *     pooled rows asks for the recipient's alone
   * @return the predictions at the recipient, and nothing at the others
   * @throws DataException at all parties if their recipients or their choices of what to reveal
   *     differ, or if their ids do not fit. For a bad table or folder, at its owner only: the
   *     others learn just who failed
   */
  public static Optional<Predictions> revealTo(
      Session mpc, String recipient, Function<Party, Table> tables, PredictionOptions options) {
    PredictionJob job =
        new PredictionJob(
            mpc, options.id, options.revealMatches, options.revealProbabilities, options.notes);
    return Agreement.job(
            mpc, () -> job.revealTo(recipient, options.folder, tables.andThen(Table::csv)))
        .map(Predictions::new);
  }
}
