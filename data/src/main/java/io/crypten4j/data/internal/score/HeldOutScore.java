package io.crypten4j.data.internal.score;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.dataset.JointPreprocessing;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.prepare.Label;
import io.crypten4j.nn.Layer;

/**
 * How well any learner's model does on the held-out rows.
 *
 * @param guessing the scores of always giving the training rows' class shares or mean
 * @param betterThanGuessing whether the model makes the rows over 20 times as likely as that does
 * @param rows how many are held out
 * @param matchesHidden whether only some of those count, whose number is secret
 */
public record HeldOutScore(
    Figures model, Figures guessing, boolean betterThanGuessing, int rows, boolean matchesHidden) {
  private static final int LEAST_MATCHES = 5;

  /** Of a plain model. */
  public static HeldOutScore of(Layer model, Dataset data, Label label) {
    return score(model, data, (squares, rows) -> label.rmse(squares.item(), rows));
  }

  /** Of a secret model. It discloses its components to all, and no row's own result. */
  public static HeldOutScore reveal(Layer model, Dataset data, JointPreprocessing preprocessing) {
    return score(
        model,
        data,
        (squares, rows) -> preprocessing.revealRmse(Rounded.toLeadingBits(squares), rows));
  }

  /** After a hidden join, reveals whether enough held-out rows match, and refuses if not. */
  public static void requireEnoughMatches(Dataset data) {
    ScoredPart heldOut = ScoredPart.heldOut(data);
    if (heldOut.hidesMatches()
        && heldOut.count().lt(Integers.constant(LEAST_MATCHES)).reveal().toBooleans()[0]) {
      throw new DataException(
          "fewer than %s of the held-out rows have a match, so a score would tell of single rows;"
                  .formatted(LEAST_MATCHES)
              + " check that the owners write their ids alike, or raise --holdout");
    }
  }

  private static HeldOutScore score(Layer model, Dataset data, RegressionScores.Units units) {
    return data.isRegression()
        ? RegressionScores.reveal(model, data, units)
        : ClassScores.reveal(model, data);
  }
}
