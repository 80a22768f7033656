package io.crypten4j.federated.averaging;

import io.crypten4j.autograd.Tensor;
import java.util.Map;

/**
 * What a participant's training gave. All of it leaves the participant as shares only.
 *
 * @param weights plain tensors like the plan's, with values from -16384 to 16384
 * @param samples this update's weight in the mean, from 1 to 2^32 over the number of listed clients
 * @param metrics a value from -16384 to 16384 for each of the plan's metrics
 */
public record Update(Map<String, Tensor> weights, long samples, Map<String, Double> metrics) {
  /** Copies the maps. */
  public Update {
    weights = Map.copyOf(weights);
    metrics = Map.copyOf(metrics);
  }

  /** An update for a plan without metrics. */
  public Update(Map<String, Tensor> weights, long samples) {
    this(weights, samples, Map.of());
  }

  @Override
  public String toString() {
    return "Update[private]";
  }
}
