package io.crypten4j.core.internal.math;

/**
 * Softmax along one dimension. The terms and one over their sum keep extra bits, so each
 * probability is rounded once, and entries far below the largest are exactly zero.
 */
public final class Softmax {
  private static final int TERM_BITS = 24;

  private final Fixed largest;
  private final Fixed shifted;
  private final Fixed terms;
  private final Magnitude total;
  private final int size;

  public Softmax(Fixed x, int dim) {
    size = x.shape().size(dim);
    largest = new Tournament(x, dim).values();
    shifted = x.minus(largest);
    terms = Exponential.ofNonPositive(shifted, Math.max(TERM_BITS, Math.min(26, x.scale() + 2)));
    total = Magnitude.fromOneTo(terms.sum(dim), size);
  }

  public Fixed probabilities() {
    int bits = Math.min(26, 60 - terms.scale() - Fixed.ceilLog2(size));
    return terms
        .times(Powers.unrounded(total, Magnitude.Of.RECIPROCAL, 1, bits))
        .withScale(shifted.scale());
  }

  public Fixed logProbabilities() {
    return shifted.minus(Powers.log(total, shifted.scale()));
  }

  public Fixed logSumExp() {
    return largest.plus(Powers.log(total, shifted.scale()));
  }
}
