package io.crypten4j.data;

import io.crypten4j.nn.Layer;
import java.util.Map;
import java.util.Optional;

/** What one party has after a {@link JointTraining}. */
public final class TrainingResult {
  private final Layer model;
  private final Map<String, Preprocessing> preprocessing;
  private final Summary summary;
  private final Optional<Layer> revealedModel;

  TrainingResult(
      Layer model,
      Map<String, Preprocessing> preprocessing,
      Summary summary,
      Optional<Layer> revealedModel) {
    this.model = model;
    this.preprocessing = preprocessing;
    this.summary = summary;
    this.revealedModel = revealedModel;
  }

  /**
   * The secret model, usable while the session is open. Its inputs are the owners' features, side
   * by side in the order of the parties; for pooled rows, any one owner's.
   */
  public Layer model() {
    return model;
  }

  /** This party's own preprocessing, by its name; in a simulation, every party's. */
  public Map<String, Preprocessing> preprocessing() {
    return preprocessing;
  }

  /** The score and the cost. */
  public Summary summary() {
    return summary;
  }

  /**
   * At the party named by {@link TrainingOptions#withRevealModelTo}: a plain model that takes raw
   * columns, and gives the classes' scores or the label in its units.
   */
  public Optional<Layer> revealedModel() {
    return revealedModel;
  }

  @Override
  public String toString() {
    return "TrainingResult[" + summary.score() + "]";
  }
}
