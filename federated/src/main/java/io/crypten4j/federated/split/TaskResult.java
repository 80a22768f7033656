package io.crypten4j.federated.split;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One party's answer to a task.
 *
 * @param code how it ended
 * @param metrics what the learner returned, by name; empty unless the code is OK
 * @param failure what was thrown at this party, if it failed. Its text may be private
 */
public record TaskResult(
    ReturnCode code, Map<String, Double> metrics, Optional<RuntimeException> failure) {
  /** Copies the metrics. */
  public TaskResult {
    metrics = Collections.unmodifiableMap(new TreeMap<>(metrics));
  }

  /** Leaves out the failure. */
  @Override
  public String toString() {
    return metrics.isEmpty() ? code.toString() : code + " " + metrics;
  }
}
