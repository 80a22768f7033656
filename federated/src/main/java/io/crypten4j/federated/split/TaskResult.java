package io.crypten4j.federated.split;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One party's answer to a task. */
public final class TaskResult {
  private final ReturnCode code;
  private final Map<String, Double> metrics;
  private final @Nullable RuntimeException failure;

  TaskResult(ReturnCode code, Map<String, Double> metrics, @Nullable RuntimeException failure) {
    this.code = code;
    this.metrics = Collections.unmodifiableMap(new TreeMap<>(metrics));
    this.failure = failure;
  }

  /** How the task ended. */
  public ReturnCode code() {
    return code;
  }

  /** What the learner returned, by name. It is empty unless the code is {@link ReturnCode#OK}. */
  public Map<String, Double> metrics() {
    return metrics;
  }

  /** What was thrown at this party, if the task failed. Its text may be private. */
  public Optional<RuntimeException> failure() {
    return Optional.ofNullable(failure);
  }

  /** Leaves out the failure. */
  @Override
  public String toString() {
    return metrics.isEmpty() ? code.toString() : code + " " + metrics;
  }
}
