package io.crypten4j.federated.averaging;

import io.crypten4j.autograd.Tensor;
import java.util.HashMap;
import java.util.Map;

/** What a participant's training gave. It leaves the participant as shares only. Immutable. */
public final class Update {
  private final Map<String, Tensor> weights;
  private final long samples;
  private final Map<String, Double> metrics;

  private Update(Map<String, Tensor> weights, long samples, Map<String, Double> metrics) {
    this.weights = Map.copyOf(weights);
    this.samples = samples;
    this.metrics = Map.copyOf(metrics);
  }

  /**
   * An update without metrics.
   *
   * @param weights plain tensors like the plan's, with values from -16384 to 16384
   * @param samples its weight in the mean, from 1 to 2^32 over the number of listed clients
   */
  public static Update of(Map<String, Tensor> weights, long samples) {
    return new Update(weights, samples, Map.of());
  }

  /** Gives one of the plan's metrics, from -16384 to 16384. An update must give them all. */
  public Update withMetric(String name, double value) {
    Map<String, Double> more = new HashMap<>(metrics);
    more.put(name, value);
    return new Update(weights, samples, more);
  }

  /** The trained weights. */
  public Map<String, Tensor> weights() {
    return weights;
  }

  /** This update's weight in the mean. */
  public long samples() {
    return samples;
  }

  /** The metrics by name. */
  public Map<String, Double> metrics() {
    return metrics;
  }

  @Override
  public String toString() {
    return "Update[private]";
  }
}
