package io.crypten4j.spark;

import io.crypten4j.core.Session;
import io.crypten4j.nn.Layer;
import java.io.Serializable;

/** A secret model that lives in the drivers' session, and that tasks can rebuild. */
public final class SparkModel {
  /** Makes the model's form in a task's session. The driver's shares then replace its values. */
  interface Builder extends Serializable {
    Layer build(Session mpc);
  }

  final Session session;
  final Builder builder;
  private final Layer layer;

  SparkModel(Session session, Layer layer, Builder builder) {
    this.session = session;
    this.layer = layer;
    this.builder = builder;
  }

  /**
   * The model itself: give its parameters to an optimiser, freeze some, save or load its shares, or
   * reveal it. Tasks always get its current values.
   */
  public Layer layer() {
    return layer;
  }
}
