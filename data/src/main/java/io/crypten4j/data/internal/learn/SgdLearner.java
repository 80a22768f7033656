package io.crypten4j.data.internal.learn;

import io.crypten4j.data.internal.dataset.Dataset;
import java.util.List;
import java.util.OptionalInt;

/**
 * A multilayer perceptron, trained by stochastic gradient descent. Without hidden layers it is
 * linear or logistic regression.
 *
 * @param epochs empty for a number that suits the rows
 * @param seed of the initial weights and the batches
 * @param unbiased whether predicted amounts are shifted to the label's mean at the end
 */
record SgdLearner(List<Integer> hidden, OptionalInt epochs, long seed, boolean unbiased)
    implements TabularLearner {

  @Override
  public Trainer newTrainer(Dataset data) {
    return new SgdTrainer(this, data);
  }
}
