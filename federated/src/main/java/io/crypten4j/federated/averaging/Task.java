package io.crypten4j.federated.averaging;

import io.crypten4j.autograd.Tensor;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A participant's work in one round. */
public final class Task {
  private final int round;
  private final Map<String, Tensor> weights;
  private final int epochs;
  private final int epochBase;

  Task(int round, Map<String, Tensor> weights, int epochs, int epochBase) {
    this.round = round;
    this.weights = Collections.unmodifiableMap(new LinkedHashMap<>(weights));
    this.epochs = epochs;
    this.epochBase = epochBase;
  }

  /** The task that a coordinator would give in that round, to try a trainer without servers. */
  public static Task of(int round, Map<String, Tensor> weights, int epochs) {
    Plan.requireCounts(round, epochs);
    return new Task(round, weights, epochs, (round - 1) * epochs);
  }

  /** The round's number, from 1. */
  public int round() {
    return round;
  }

  /** The weights to start from, for {@code Layer.loadState}. */
  public Map<String, Tensor> weights() {
    return weights;
  }

  /** How many epochs to train. */
  public int epochs() {
    return epochs;
  }

  /** The epochs of all earlier rounds, for a schedule of learning rates. */
  public int epochBase() {
    return epochBase;
  }

  @Override
  public String toString() {
    return "Task[round " + round + "]";
  }
}
