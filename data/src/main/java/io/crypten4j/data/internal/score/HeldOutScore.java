package io.crypten4j.data.internal.score;

import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.dataset.JointPreprocessing;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.prepare.Label;
import io.crypten4j.data.internal.prepare.Split;
import io.crypten4j.nn.Layer;
import org.jspecify.annotations.Nullable;

/**
 * How well any learner's model does on the held-out rows.
 *
 * @param guessing the scores of always giving the training rows' class shares or mean. Absent if
 *     they would tell of a small owner's labels
 * @param betterThanGuessing whether the model makes the rows over 20 times as likely as that does
 * @param rows how many are held out
 * @param matchesHidden whether only some of those count, whose number is secret
 */
public record HeldOutScore(
    Figures model,
    @Nullable Figures guessing,
    boolean betterThanGuessing,
    int rows,
    boolean matchesHidden) {
  /** Among the held-out rows after a hidden join, and in each class for an AUC. */
  static final int LEAST_MATCHES = 5;

  /** Of a plain model. */
  public static HeldOutScore of(Layer model, Dataset data, Label label) {
    return score(model, data, true, (squares, rows) -> label.rmse(squares.item(), rows));
  }

  /** Of a secret model. It discloses its components to all, and no row's own result. */
  public static HeldOutScore reveal(Layer model, Dataset data, JointPreprocessing preprocessing) {
    return score(
        model,
        data,
        !preprocessing.leavesFewLabels(),
        (squares, rows) -> preprocessing.revealRmse(Rounded.toLeadingBits(squares), rows));
  }

  /** After a hidden join, reveals whether enough rows match, and refuses if not. */
  public static void requireEnoughMatches(Dataset data) {
    ScoredPart heldOut = ScoredPart.heldOut(data);
    if (heldOut.hidesMatches()
        && Purpose.of(
                "whether enough rows match",
                () ->
                    heldOut
                        .count()
                        .lt(Integers.constant(LEAST_MATCHES))
                        .logicalOr(
                            ScoredPart.training(data).count().lt(Integers.constant(Split.MIN_ROWS)))
                        .reveal())
            .toBooleans()[0]) {
      throw new DataException(
          "fewer than %s held-out or %s training rows have a match, so the results would tell of single rows;"
                  .formatted(LEAST_MATCHES, Split.MIN_ROWS)
              + " check that the owners write their ids alike, or change --holdout");
    }
  }

  private static HeldOutScore score(
      Layer model, Dataset data, boolean opensGuess, RegressionScores.Units units) {
    return data.isRegression()
        ? RegressionScores.reveal(model, data, opensGuess, units)
        : ClassScores.reveal(model, data, opensGuess);
  }
}
