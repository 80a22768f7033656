package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;
import java.util.Random;
import java.util.random.RandomGenerator;

/**
 * In training, zeroes each element with a probability and scales the rest up. No member learns
 * which elements of a secret tensor are dropped.
 */
public final class Dropout extends AbstractLayer {
  private final double probability;
  private final RandomGenerator random;

  /** Drops with this probability. */
  public Dropout(double probability) {
    this(probability, new Random());
  }

  /**
   * Drops from plain tensors as the generator says. Where a public tensor passes through on its way
   * to a secret one, all parties must seed it alike. Secret tensors never use it.
   */
  public Dropout(double probability, RandomGenerator random) {
    this.probability = Require.fraction("Dropout: the probability", probability);
    this.random = random;
  }

  /** The probability that an element is dropped. */
  public double probability() {
    return probability;
  }

  @Override
  public Tensor forward(Tensor input) {
    if (!isTraining() || probability == 0) {
      return input;
    }
    if (input.isSecret() || probability == 1) {
      return input.dropout(probability);
    }
    return input.keep(Tensor.rand(input.shape(), random).ge(probability)).div(1 - probability);
  }
}
