package io.crypten4j.nn.onnx.internal.model;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.Operator;
import io.crypten4j.nn.onnx.internal.call.SequenceHandles;
import io.crypten4j.nn.onnx.internal.graph.Constants;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.ValueTypes;
import io.crypten4j.nn.onnx.internal.ops.Operators;
import io.crypten4j.nn.onnx.internal.ops.quantized.PackedWeights;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out at the owner what a graph quantises or dequantises from constants alone. Each run would
 * otherwise multiply every weight by its scale in secret, and open it anew.
 */
final class WeightDequantization {
  private static final String PACKED = "MatMulNBits";
  private static final Set<String> FOLDED = Set.of("DequantizeLinear", "QuantizeLinear", PACKED);

  private final int opset;
  private final Constants constants;
  private final ValueTypes types;
  private final @Nullable WeightDequantization outer;

  /** For each name that this graph defines, the constant that it stands for, or an empty name. */
  private final Map<String, String> sources = new HashMap<>();

  private WeightDequantization(
      int opset, Constants constants, ValueTypes types, @Nullable WeightDequantization outer) {
    this.opset = opset;
    this.constants = constants;
    this.types = types;
    this.outer = outer;
  }

  static GraphProto apply(GraphProto graph, int opset, Constants constants) {
    return Graphs.allNodes(graph).anyMatch(node -> FOLDED.contains(node.getOpType()))
        ? new WeightDequantization(opset, constants, ValueTypes.of(graph, constants), null)
            .fold(graph)
        : graph;
  }

  private GraphProto fold(GraphProto graph) {
    Graphs.given(graph).forEach(name -> sources.put(name, ""));
    GraphProto.Builder rest = graph.toBuilder().clearNode();
    for (NodeProto node : graph.getNodeList()) {
      String source = node.getOpType().equals("Identity") ? source(Graphs.input(node, 0)) : "";
      node.getOutputList().forEach(name -> sources.put(name, source));
      Optional<Call> call = onConstants(node);
      if (call.isEmpty()) {
        rest.addNode(withFoldedGraphs(node));
      } else if (node.getOpType().equals(PACKED)) {
        unpack(node, call.get(), rest);
      } else {
        replace(node, call.get(), rest);
      }
    }
    return rest.build();
  }

  private String source(String name) {
    return Objects.requireNonNullElseGet(
        sources.get(name), () -> outer == null ? name : outer.source(name));
  }

  private NodeProto withFoldedGraphs(NodeProto node) {
    NodeProto.Builder copy = node.toBuilder();
    for (AttributeProto.Builder each : copy.getAttributeBuilderList()) {
      if (each.hasG()) {
        each.setG(
            new WeightDequantization(
                    opset, constants, types.inside(node, each.getName()).orElse(types), this)
                .fold(each.getG()));
      }
    }
    return copy.build();
  }

  /** The node ready to run, if all that makes up its weights is constant. */
  private Optional<Call> onConstants(NodeProto node) {
    if (!FOLDED.contains(node.getOpType())
        || node.getOutputCount() != 1
        || types.ofOutput(node, 0).isEmpty()) {
      return Optional.empty();
    }
    boolean packed = node.getOpType().equals(PACKED);
    Map<String, Tensor> given = new HashMap<>();
    for (int i = packed ? 1 : 0; i < PackedWeights.BIAS; i++) {
      String name = Graphs.input(node, i);
      Optional<Constants.Constant> constant =
          constants
              .find(source(name))
              .filter(found -> found.origin() != Constants.Origin.CONFIDENTIAL);
      if (constant.isEmpty() && !name.isEmpty()) {
        return Optional.empty();
      }
      constant.ifPresent(found -> given.put(name, Tensor.of(found.values())));
    }
    return Optional.of(new Call(node, opset, types, Map.of(), given, new SequenceHandles()));
  }

  private void replace(NodeProto node, Call call, GraphProto.Builder graph) {
    Operator operator = Operators.find(node.getOpType()).orElseThrow();
    Tensor values = call.narrowed(Call.asNode(node, () -> operator.apply().apply(call)).get(0));
    int type = call.resultType().orElseThrow().code;
    String name = node.getOutput(0);
    if (outer == null && !name.isEmpty()) {
      constants.define(name, values, type);
      sources.put(name, name);
    } else {
      // Two subgraphs may use one name.
      String unique = constants.add(name, values, type);
      sources.put(name, unique);
      graph.addNodeBuilder().setOpType("Identity").addInput(unique).addOutput(name);
    }
  }

  private void unpack(NodeProto node, Call call, GraphProto.Builder graph) {
    Tensor values =
        call.narrowed(Call.asNode(node, () -> List.of(PackedWeights.matrix(call))).get(0));
    String weight = constants.add(node.getInput(1), values, call.resultType().orElseThrow().code);
    String bias = Graphs.input(node, PackedWeights.BIAS);
    String product = bias.isEmpty() ? node.getOutput(0) : constants.freshName(node.getOutput(0));
    graph
        .addNodeBuilder()
        .setOpType("MatMul")
        .setName(node.getName())
        .addInput(node.getInput(0))
        .addInput(weight)
        .addOutput(product);
    if (!bias.isEmpty()) {
      graph
          .addNodeBuilder()
          .setOpType("Add")
          .addInput(product)
          .addInput(bias)
          .addOutput(node.getOutput(0));
    }
  }
}
