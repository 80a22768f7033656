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

  /** The model that had this state, and must have so many inputs and outputs. */
  public static Layer load(Map<String, Tensor> state, int inputs, int outputs) {
    SavedState saved = new SavedState(state);
    int layers = Math.max(1, state.size() / 2);
    List<Integer> widths = new ArrayList<>();
    int width = inputs;
    for (int layer = 0; layer < layers; layer++) {
      // The ReLUs have the odd numbers.
      width =
          saved
              .get(2 * layer + ".weight", layer == layers - 1 ? outputs : SavedState.ANY, width)
              .size(0);
      widths.add(saved.get(2 * layer + ".bias", width).size(0));
    }
    Layer model = of(inputs, widths, new Random(0));
    model.loadState(state);
    return model;
  }

  /** One layer, with a weight of shape {@code [outputs, inputs]}. */
  public static Layer linear(Tensor weight, Tensor bias) {
    return load(Map.of("0.weight", weight, "0.bias", bias), weight.size(1), weight.size(0));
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
