package io.crypten4j.nn.onnx.internal.model;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.Operator;
import io.crypten4j.nn.onnx.internal.graph.Constants;
import io.crypten4j.nn.onnx.internal.graph.Constants.Constant;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.ValueTypes;
import io.crypten4j.nn.onnx.internal.ops.Operators;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Works out at the owner what a graph quantises or dequantises from constants alone. Each run would
 * otherwise multiply every weight by its scale in secret, and open it anew.
 */
final class WeightDequantization {
  private static final Set<String> FOLDED = Set.of("DequantizeLinear", "QuantizeLinear");

  private WeightDequantization() {}

  static GraphProto apply(GraphProto graph, int opset, Constants constants) {
    if (graph.getNodeList().stream().noneMatch(node -> FOLDED.contains(node.getOpType()))) {
      return graph;
    }
    ValueTypes types = ValueTypes.of(graph, constants);
    Map<String, String> aliases = new HashMap<>();
    GraphProto.Builder rest = graph.toBuilder().clearNode();
    for (NodeProto node : graph.getNodeList()) {
      if (node.getOpType().equals("Identity") && node.getOutputCount() == 1) {
        aliases.put(
            node.getOutput(0), aliases.getOrDefault(Graphs.input(node, 0), Graphs.input(node, 0)));
      }
      Optional<ElementType> type = types.ofOutput(node, 0);
      if (!FOLDED.contains(node.getOpType()) || node.getOutputCount() != 1 || type.isEmpty()) {
        rest.addNode(node);
        continue;
      }
      Map<String, Tensor> given = new HashMap<>();
      for (String name : Graphs.reads(node)) {
        constants
            .find(aliases.getOrDefault(name, name))
            .filter(constant -> constant.origin() != Constants.Origin.CONFIDENTIAL)
            .map(Constant::values)
            .ifPresent(values -> given.put(name, Tensor.of(values)));
      }
      if (given.size() == Graphs.reads(node).size()) {
        constants.define(
            node.getOutput(0),
            result(node, new Call(node, opset, types, Map.of(), given)),
            type.get().code);
      } else {
        rest.addNode(node);
      }
    }
    return rest.build();
  }

  private static Tensor result(NodeProto node, Call call) {
    Operator operator = Operators.find(node.getOpType()).orElseThrow();
    return call.narrowed(Call.asNode(node, () -> operator.apply().apply(call)).get(0));
  }
}
