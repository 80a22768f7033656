package io.crypten4j.nn.onnx.internal.run;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.run.Program.Instruction;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Looks backwards from a node of one graph, for the patterns that exporters write. */
final class NodeSearch {
  private final Map<String, NodeProto> producers = new HashMap<>();
  private final Map<String, TensorProto> constants = new HashMap<>();
  private final Map<String, Integer> uses;
  private final int opset;

  NodeSearch(GraphProto graph, int opset) {
    this.opset = opset;
    this.uses = Graphs.uses(graph);
    graph
        .getNodeList()
        .forEach(node -> node.getOutputList().forEach(name -> producers.put(name, node)));
    graph.getInitializerList().forEach(tensor -> constants.put(tensor.getName(), tensor));
  }

  @Nullable NodeProto producer(String name) {
    return name.isEmpty() ? null : producers.get(name);
  }

  /** The node that gives an input, if it is one of these operators. */
  @Nullable NodeProto input(@Nullable NodeProto node, int position, String... operators) {
    NodeProto producer = node == null ? null : producer(Graphs.input(node, position));
    return producer != null
            && producer.getInputCount() > 0
            && Arrays.asList(operators).contains(producer.getOpType())
        ? producer
        : null;
  }

  boolean isReadOnce(String name) {
    return uses.getOrDefault(name, 0) == 1;
  }

  /** Whether it is a constant of several elements, secret or not. */
  boolean isTable(String name) {
    NodeProto alias = producer(name);
    TensorProto tensor =
        constants.get(
            alias != null && alias.getOpType().equals("Identity") ? Graphs.input(alias, 0) : name);
    return tensor != null && Tensors.shape(tensor).numel() > 1;
  }

  double scalar(NodeProto node, int position) {
    return scalar(Graphs.input(node, position));
  }

  /** The value of a public constant that broadcasts to any vector, and NaN for anything else. */
  double scalar(String name) {
    TensorProto tensor = publicConstant(name);
    return tensor != null && tensor.getDimsCount() <= 1 && Tensors.shape(tensor).numel() == 1
        ? Tensors.decode(tensor).item()
        : Double.NaN;
  }

  boolean isSquare(NodeProto node) {
    return node.getOpType().equals("Pow")
        ? scalar(node, 1) == 2
        : node.getOpType().equals("Mul") && Graphs.input(node, 0).equals(Graphs.input(node, 1));
  }

  /** The axes of a mean that keeps them, and none if they are unknown. */
  int[] axes(NodeProto mean) {
    if (Attributes.integer(mean, "keepdims", 1) == 0) {
      return new int[0];
    }
    TensorProto given = publicConstant(Graphs.input(mean, 1));
    if (given != null && Tensors.shape(given).numel() > Tensors.MAX_RANK) {
      return new int[0];
    }
    LongStream axes =
        opset >= 18 && given != null
            ? LongStream.of(Tensors.decode(given).toLongs())
            : LongStream.of(Attributes.integers(mean, "axes"));
    return axes.mapToInt(axis -> (int) axis).toArray();
  }

  private @Nullable TensorProto publicConstant(String name) {
    TensorProto tensor = constants.get(name);
    return tensor != null && Tensors.hasData(tensor) ? tensor : null;
  }

  /** In place of a pattern's last node: a function of one value. */
  static Optional<Instruction> unary(
      NodeProto.Builder last, String input, UnaryOperator<Tensor> function) {
    return Optional.of(
        new Instruction(
            last.clearInput().addInput(input).build(),
            call -> List.of(function.apply(call.input(0)))));
  }
}
