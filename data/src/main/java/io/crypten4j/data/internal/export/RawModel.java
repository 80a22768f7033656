package io.crypten4j.data.internal.export;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.spi.OnnxForm;
import java.util.Map;
import java.util.Optional;

/** From raw columns to the sum of a perceptron's outputs and those of any trees. */
final class RawModel implements Layer, OnnxForm {
  private final InputLayer inputs;
  private final Layer perceptron;
  private final Optional<Trees> trees;

  RawModel(InputLayer inputs, Layer perceptron, Optional<Trees> trees) {
    this.inputs = inputs;
    this.perceptron = perceptron;
    this.trees = trees;
  }

  @Override
  public Tensor forward(Tensor raw) {
    Tensor x = inputs.forward(raw);
    Tensor y = perceptron.forward(x);
    return trees.map(all -> y.add(all.forward(x))).orElse(y);
  }

  @Override
  public Map<String, Layer> children() {
    return Map.of("perceptron", perceptron);
  }

  @Override
  public String write(Graph out, String raw, Inner inner) {
    String x = inputs.write(out, raw);
    String y = inner.write(perceptron, x, Tensor.zeros(2, inputs.width()));
    return trees.map(all -> out.node("Add", y, TreeExport.write(out, all, x))).orElse(y);
  }
}
