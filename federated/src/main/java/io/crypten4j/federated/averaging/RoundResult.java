package io.crypten4j.federated.averaging;

import io.crypten4j.autograd.Tensor;
import java.util.List;
import java.util.Map;

/**
 * All that a round reveals to the coordinator.
 *
 * @param round counts from 1
 * @param participants those in the mean, sorted
 * @param samples the sum of their sample counts
 * @param weights the mean of their weights, weighted by sample count
 * @param metrics the mean of their metrics, weighted likewise
 */
public record RoundResult(
    int round,
    List<String> participants,
    long samples,
    Map<String, Tensor> weights,
    Map<String, Double> metrics) {
  @Override
  public String toString() {
    return "RoundResult[round " + round + ", " + participants.size() + " participants]";
  }
}
