package io.crypten4j.data.internal.score;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.nn.Layer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.Function;

/** The error of a regression, on secret or plain rows. */
final class RegressionScores {
  private static final int SQUARES_BITS = 12;
  private static final MathContext DIGITS = new MathContext(4);

  /** Gives the root of the mean of standardised squares, in the label's units only. */
  interface Units {
    double rmse(Tensor squares, int rows);
  }

  private RegressionScores() {}

  static HeldOutScore reveal(Layer model, Dataset data, boolean opensGuess, Units units) {
    ScoredPart heldOut = ScoredPart.heldOut(data);
    Tensor mean = mean(ScoredPart.training(data));
    Tensor own = squares(heldOut, batch -> batch.outputs(model));
    Tensor base = squares(heldOut, batch -> mean);
    Tensor better = beats(own, base, heldOut.count());
    // A secret number of rows is replaced by the public one.
    Tensor toAllRows = Tensor.scalar(heldOut.size() * heldOut.shrink()).div(shrunkCount(heldOut));
    Function<Tensor, Figures> figures =
        squares -> {
          double rmse = units.rmse(squares.mul(toAllRows), heldOut.size());
          return Figures.ofRmse(new BigDecimal(rmse, DIGITS).doubleValue());
        };
    return new HeldOutScore(
        figures.apply(own),
        opensGuess ? figures.apply(base) : null,
        Purpose.of("whether the model is better than guessing", better::reveal).toBooleans()[0],
        heldOut.size(),
        heldOut.hidesMatches());
  }

  private static Tensor mean(ScoredPart rows) {
    return rows.counted(rows.targets()).sum().mul(rows.shrink()).div(shrunkCount(rows));
  }

  private static Tensor shrunkCount(ScoredPart rows) {
    return rows.count().to(DType.REAL).mul(rows.shrink());
  }

  private static Tensor squares(ScoredPart rows, Function<ScoredPart, Tensor> predictions) {
    return rows.batches().stream()
        .map(batch -> batch.counted(predictions.apply(batch).sub(batch.targets())).square().sum())
        .reduce(Tensor::add)
        .orElseThrow();
  }

  /**
   * Under normal errors a gain g means own < base * exp(-2g / rows). Padé's form of that factor, 1
   * - 2g / (rows + g), needs no division by a secret.
   */
  private static Tensor beats(Tensor own, Tensor base, Tensor rows) {
    Tensor baseWords = Rounded.words(base, SQUARES_BITS);
    Tensor saved = baseWords.sub(Rounded.words(own, SQUARES_BITS));
    return saved.mul(rows.add(Figures.LEAST_GAIN)).gt(baseWords.mul(2L * Figures.LEAST_GAIN));
  }
}
