package io.crypten4j.data.internal.model;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Linear layers with ReLUs between them. */
public final class Perceptron {
  private Perceptron() {}

  /** The model that had this state. */
  public static Layer load(Map<String, Tensor> state) {
    List<Tensor> weights = state.values().stream().filter(tensor -> tensor.dim() == 2).toList();
    List<Integer> widths = weights.stream().map(weight -> weight.size(0)).toList();
    Layer model = of(weights.get(0).size(1), widths, new Random(0));
    model.loadState(state);
    return model;
  }

  /** One layer, with a weight of shape {@code [outputs, inputs]}. */
  public static Layer linear(Tensor weight, Tensor bias) {
    return load(Map.of("0.weight", weight, "0.bias", bias));
  }

  public static Layer of(int inputs, List<Integer> widths, Random random) {
    List<Layer> layers = new ArrayList<>();
    int width = inputs;
    for (int units : widths) {
      if (!layers.isEmpty()) {
        layers.add(Tensor::relu);
      }
      layers.add(new Linear(width, units, random));
      width = units;
    }
    return Sequential.of(layers);
  }
}
