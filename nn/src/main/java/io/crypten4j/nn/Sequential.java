package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Layers that are applied one after another. */
public final class Sequential implements Layer {
  private final List<Layer> layers;

  private Sequential(List<? extends Layer> layers) {
    this.layers = List.copyOf(layers);
  }

  /** These layers, first to last. */
  public static Sequential of(Layer... layers) {
    return of(List.of(layers));
  }

  /** These layers, first to last. */
  public static Sequential of(List<? extends Layer> layers) {
    return new Sequential(layers);
  }

  @Override
  public Tensor forward(Tensor input) {
    Tensor output = input;
    for (Layer layer : layers) {
      output = layer.forward(output);
    }
    return output;
  }

  @Override
  public Map<String, Parameter> namedParameters() {
    Map<String, Parameter> named = new LinkedHashMap<>();
    for (int i = 0; i < layers.size(); i++) {
      String prefix = i + ".";
      layers
          .get(i)
          .namedParameters()
          .forEach((name, parameter) -> named.put(prefix + name, parameter));
    }
    return named;
  }
}
