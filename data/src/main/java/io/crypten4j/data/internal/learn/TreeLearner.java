package io.crypten4j.data.internal.learn;

import io.crypten4j.data.internal.dataset.Dataset;
import java.util.OptionalInt;

/**
 * Gradient-boosted trees that start from the linear model. They then have only what that misses to
 * learn, so a few suffice.
 *
 * @param count empty to stop when the trees find only noise, which discloses their number
 */
record TreeLearner(int depth, OptionalInt count) implements TabularLearner {
  @Override
  public Trainer newTrainer(Dataset data) {
    return new Boosting(this, data);
  }
}
