package io.crypten4j.nn.internal;

import io.crypten4j.nn.Layer;
import java.util.LinkedHashMap;
import java.util.Map;

/** Whether a layer is in training mode, and the same for each inside it, which may differ. */
public record Modes(boolean training, Map<String, Modes> children) {
  public static Modes of(Layer layer) {
    Map<String, Modes> children = new LinkedHashMap<>();
    layer.children().forEach((name, child) -> children.put(name, of(child)));
    return new Modes(layer.isTraining(), children);
  }

  /** Sets them on a layer of the same architecture. */
  public void applyTo(Layer layer) {
    layer.train(training);
    layer
        .children()
        .forEach(
            (name, child) -> {
              Modes own = children.get(name);
              if (own != null) {
                own.applyTo(child);
              }
            });
  }
}
