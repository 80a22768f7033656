package io.crypten4j.data.internal.score;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.nn.Layer;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Accuracy, log loss and AUC, on secret or plain rows. All are opened together. */
final class ClassScores {
  /** Each class costs a sort. */
  private static final int MOST_CLASSES_FOR_AUC = 20;

  private static final int LOSS_BITS = 12;
  private static final int LARGEST_LOSS = 1000;

  /** The sums of one way to predict, over the rows that count. */
  private record Totals(Tensor right, Tensor loss) {
    static Totals of(Tensor scores, Tensor logProbabilities, Tensor isClass) {
      Tensor chosen = scores.argmax(1).oneHot(scores.size(1));
      return new Totals(chosen.keep(isClass).sum(), logProbabilities.keep(isClass).sum().neg());
    }

    Totals plus(Totals other) {
      return new Totals(right.add(other.right), loss.add(other.loss));
    }
  }

  private final ScoredPart heldOut;
  private final int classes;
  private final Tensor count;

  /** More digits of a quotient would give away a secret number of rows. */
  private final long steps;

  private final long accuracySteps;

  private ClassScores(Dataset data) {
    heldOut = ScoredPart.heldOut(data);
    classes = data.outputs();
    count = heldOut.count();
    steps = heldOut.hidesMatches() ? 1000 : 10_000;
    accuracySteps = heldOut.hidesMatches() ? steps : heldOut.size();
  }

  static HeldOutScore reveal(Layer model, Dataset data, boolean opensGuess) {
    return new ClassScores(data).reveal(model, logCounts(ScoredPart.training(data)), opensGuess);
  }

  /** Scores whose softmax is the classes' shares. A class without a row counts as half of one. */
  private static Tensor logCounts(ScoredPart training) {
    Tensor counts = training.counted(training.targets()).sum(0);
    return counts.clampMin(0.5).mul(training.shrink()).log();
  }

  private HeldOutScore reveal(Layer model, Tensor guess, boolean opensGuess) {
    List<Totals> modelled = new ArrayList<>();
    List<Totals> guessed = new ArrayList<>();
    List<Tensor> ranked = new ArrayList<>();
    List<Tensor> positives = new ArrayList<>();
    for (ScoredPart batch : heldOut.batches()) {
      Tensor isClass = batch.counted(batch.targets()).gt(0.5);
      Tensor scores = batch.outputs(model);
      Tensor logProbabilities = scores.logSoftmax(1);
      modelled.add(Totals.of(scores, logProbabilities, isClass));
      // Row by row, as for the model: one rounding error times all rows could tip the verdict.
      Tensor guesses = guess.expand(batch.size(), classes);
      guessed.add(Totals.of(guess.unsqueeze(0), guesses.logSoftmax(1), isClass));
      if (hasAuc()) {
        ranked.add(classes == 2 ? second(scores).sub(scores.narrow(1, 0, 1)) : logProbabilities);
        positives.add((classes == 2 ? second(isClass) : isClass).to(DType.INT));
      }
    }
    Totals own = modelled.stream().reduce(Totals::plus).orElseThrow();
    Totals base = guessed.stream().reduce(Totals::plus).orElseThrow();
    Tensor gain = Rounded.words(base.loss.sub(own.loss), LOSS_BITS);
    PrimitiveIterator.OfLong opened =
        open(
            gain.gt(Integers.constant((long) Figures.LEAST_GAIN << LOSS_BITS)),
            hasAuc() ? auc(Tensor.cat(0, ranked), Tensor.cat(0, positives)) : Integers.constant(-1),
            accuracy(own),
            logLoss(own),
            opensGuess ? accuracy(base) : Integers.constant(0),
            opensGuess ? logLoss(base) : Integers.constant(0));
    boolean better = opened.nextLong() == 1;
    long auc = opened.nextLong();
    return new HeldOutScore(
        figures(opened, auc < 0 ? null : (double) auc / steps),
        opensGuess ? figures(opened, auc < 0 ? null : 0.5) : null,
        better,
        heldOut.size(),
        heldOut.hidesMatches());
  }

  private boolean hasAuc() {
    return classes <= MOST_CLASSES_FOR_AUC;
  }

  /**
   * The mean of each class's against the rest, or -1 if a class has too few rows. After a hidden
   * join, asking for just one would tell whether a rare class's row has a match.
   */
  private Tensor auc(Tensor scores, Tensor positives) {
    Tensor inClass = positives.sum(0);
    Tensor pairs = inClass.mul(count.sub(inClass));
    Tensor ordered = RankSums.twiceOrderedPairs(scores, positives, heldOut);
    Tensor sum = Rounded.quotient(ordered, pairs.mul(2), steps, 1).sum();
    Tensor mean =
        classes == 2 ? sum : Rounded.quotient(sum, Integers.constant(classes * steps), steps, 1);
    Tensor least = Integers.constant(heldOut.hidesMatches() ? HeldOutScore.LEAST_MATCHES : 1);
    return mean.add(1).keep(inClass.minimum(count.sub(inClass)).ge(least).all()).sub(1);
  }

  private Tensor accuracy(Totals totals) {
    return Rounded.quotient(totals.right.to(DType.INT), count, accuracySteps, 1);
  }

  private Tensor logLoss(Totals totals) {
    Tensor words = Rounded.words(totals.loss, LOSS_BITS);
    return Rounded.quotient(words, count.mul(1L << LOSS_BITS), steps, LARGEST_LOSS);
  }

  private Figures figures(PrimitiveIterator.OfLong opened, @Nullable Double auc) {
    double accuracy = (double) opened.nextLong() / accuracySteps;
    return new Figures(accuracy, null, auc, (double) opened.nextLong() / steps);
  }

  private static PrimitiveIterator.OfLong open(Tensor... integers) {
    List<Tensor> all = Stream.of(integers).map(each -> each.to(DType.INT).reshape(1)).toList();
    return LongStream.of(
            Purpose.of("the scores on the held-out rows", () -> Tensor.cat(0, all).reveal())
                .toLongs())
        .iterator();
  }

  private static Tensor second(Tensor twoColumns) {
    return twoColumns.narrow(1, 1, 1);
  }
}
