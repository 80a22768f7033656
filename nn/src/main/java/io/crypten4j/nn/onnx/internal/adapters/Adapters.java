package io.crypten4j.nn.onnx.internal.adapters;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** A graph with an adapter beside each of some products, and with its own parameters frozen. */
public final class Adapters {
  private final ModelProto.Builder model;
  private final GraphProto.Builder graph;
  private final Set<String> taken;
  private final Map<String, Tensor> values = new HashMap<>();

  public Adapters(
      ModelProto given,
      List<WeightProduct> products,
      int rank,
      double scale,
      RandomGenerator random) {
    model = given.toBuilder();
    graph = model.getGraphBuilder().clearNode();
    taken = new HashSet<>(Graphs.given(given.getGraph()));
    Graphs.allNodes(given.getGraph()).forEach(node -> taken.addAll(node.getOutputList()));
    graph.getInitializerBuilderList().stream()
        .filter(TensorProto.Builder::getParameter)
        .forEach(weight -> weight.clearParameter().setBuffer(true));
    Map<String, WeightProduct> byOutput =
        products.stream()
            .collect(Collectors.toMap(product -> product.node().getOutput(0), product -> product));
    for (NodeProto node : given.getGraph().getNodeList()) {
      WeightProduct product = node.getOutputCount() == 0 ? null : byOutput.get(node.getOutput(0));
      if (product == null) {
        graph.addNode(node);
      } else {
        adapt(product, rank, scale, random);
      }
    }
  }

  /** A starts as a linear layer's weights do, and B as zeros. */
  private void adapt(WeightProduct product, int rank, double scale, RandomGenerator random) {
    NodeProto node = product.node();
    String name = Graphs.name(node);
    String frozen = fresh(name + ".frozen");
    graph.addNode(node.toBuilder().setName(name).setOutput(0, frozen));

    double bound = 1 / Math.sqrt(product.inputs());
    Tensor first = Tensor.rand(Shape.of(product.inputs(), rank), random).mul(2 * bound).sub(bound);
    String low =
        node(
            "MatMul",
            name + ".lora_down",
            node.getInput(0),
            parameter(name + ".lora_A", first, product));
    String factor = fresh(name + ".lora_scale");
    graph.addInitializer(Tensors.encode(factor, PlainTensor.scalar(scale), product.typeCode()));
    String scaled = scale == 1 ? low : node("Mul", name + ".lora_scaled", low, factor);
    String second = parameter(name + ".lora_B", Tensor.zeros(rank, product.outputs()), product);
    node("Add", name + ".lora_sum", frozen, node("MatMul", name + ".lora_up", scaled, second));
    graph.getNodeBuilder(graph.getNodeCount() - 1).setOutput(0, node.getOutput(0));
  }

  private String parameter(String wanted, Tensor value, WeightProduct product) {
    String name = fresh(wanted);
    graph.addInitializer(
        Tensors.header(name, value.shape(), product.typeCode()).toBuilder().setParameter(true));
    values.put(name, value);
    return name;
  }

  private String node(String operator, String wanted, String... inputs) {
    String name = fresh(wanted);
    graph
        .addNodeBuilder()
        .setOpType(operator)
        .setName(name)
        .addAllInput(List.of(inputs))
        .addOutput(name);
    return name;
  }

  private String fresh(String wanted) {
    String name = wanted;
    while (!taken.add(name)) {
      name += "#";
    }
    return name;
  }

  public ModelProto model() {
    return model.build();
  }

  /** The adapters' first values. */
  public Map<String, Tensor> values() {
    return values;
  }
}
