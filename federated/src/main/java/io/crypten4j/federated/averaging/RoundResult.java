package io.crypten4j.federated.averaging;

import io.crypten4j.autograd.Tensor;
import java.util.List;
import java.util.Map;

/** All that a round reveals to the coordinator. */
public final class RoundResult {
  private final int round;
  private final List<String> participants;
  private final long samples;
  private final Map<String, Tensor> weights;
  private final Map<String, Double> metrics;

  RoundResult(
      int round,
      List<String> participants,
      long samples,
      Map<String, Tensor> weights,
      Map<String, Double> metrics) {
    this.round = round;
    this.participants = participants;
    this.samples = samples;
    this.weights = weights;
    this.metrics = metrics;
  }

  /** The round's number, from 1. */
  public int round() {
    return round;
  }

  /** The participants in the mean, sorted. */
  public List<String> participants() {
    return participants;
  }

  /** The sum of their sample counts. */
  public long samples() {
    return samples;
  }

  /** The mean of their weights, weighted by sample count. */
  public Map<String, Tensor> weights() {
    return weights;
  }

  /** The mean of their metrics, weighted by sample count. */
  public Map<String, Double> metrics() {
    return metrics;
  }

  @Override
  public String toString() {
    return "RoundResult[round " + round + ", " + participants.size() + " participants]";
  }
}
