package io.crypten4j.federated.averaging;

import io.crypten4j.autograd.Tensor;
import java.util.Map;

/**
 * A participant's work in one round.
 *
 * @param round counts from 1
 * @param weights where to start, for {@code Layer.loadState}
 * @param epochs how many to train
 * @param epochBase the epochs of all earlier rounds, for a schedule of learning rates
 */
public record Task(int round, Map<String, Tensor> weights, int epochs, int epochBase) {
  @Override
  public String toString() {
    return "Task[round " + round + "]";
  }
}
