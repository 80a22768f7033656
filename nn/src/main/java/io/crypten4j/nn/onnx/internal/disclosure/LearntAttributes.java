package io.crypten4j.nn.onnx.internal.disclosure;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.Constants;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.ScaleInputs;
import io.crypten4j.nn.onnx.internal.graph.ValueTypes;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.List;
import java.util.stream.Stream;

/**
 * Moves numbers that training may have chosen out of attributes, which are public, into constants:
 * a clip's bounds, a slope, a matrix product's factors and attention's scale. Round numbers stay
 * where they are.
 */
public final class LearntAttributes {
  private final Constants constants;
  private final ValueTypes types;

  private LearntAttributes(Constants constants, ValueTypes types) {
    this.constants = constants;
    this.types = types;
  }

  public static GraphProto lifted(GraphProto graph, Constants constants) {
    return new LearntAttributes(constants, ValueTypes.of(graph, constants)).lift(graph);
  }

  private GraphProto lift(GraphProto graph) {
    GraphProto.Builder lifted = graph.toBuilder().clearNode();
    for (NodeProto node : graph.getNodeList()) {
      // A quantised operator computes in the type of its first scale.
      ElementType type =
          (ScaleInputs.isScale(node, 1) ? types.ofInput(node, 1) : types.ofOutput(node, 0))
              .orElse(ElementType.FLOAT);
      if (type.dtype == DType.REAL && holdsLearnt(node)) {
        new Chain(node, type, lifted).write();
        continue;
      }
      NodeProto.Builder copy = node.toBuilder();
      for (AttributeProto.Builder each : copy.getAttributeBuilderList()) {
        if (each.hasG()) {
          ValueTypes inner = types.inside(node, each.getName()).orElse(types);
          each.setG(new LearntAttributes(constants, inner).lift(each.getG()));
        }
      }
      lifted.addNode(copy);
    }
    return lifted.build();
  }

  private static boolean holdsLearnt(NodeProto node) {
    Stream<String> names =
        switch (node.getOpType()) {
          case "Clip" -> node.getInputCount() == 1 ? Stream.of("min", "max") : Stream.of();
          case "LeakyRelu", "Swish" -> node.getInputCount() == 1 ? Stream.of("alpha") : Stream.of();
          case "QGemm", "QLinearLeakyRelu" ->
              node.getInputCount() >= 4 ? Stream.of("alpha") : Stream.of();
          case "Attention", "LinearAttention" ->
              node.getInputCount() >= 3
                      && !Conventions.isRootOfHeadSize(1 / Attributes.real(node, "scale", 1))
                  ? Stream.of("scale")
                  : Stream.of();
          case "Gemm" -> node.getInputCount() >= 2 ? Stream.of("alpha", "beta") : Stream.of();
          default -> Stream.of();
        };
    return node.getOutputCount() > 0
        && names
            .map(name -> Attributes.real(node, name, 0))
            .anyMatch(value -> value != 0 && !Conventions.isRound(value, ElementType.FLOAT));
  }

  /** The nodes that take one node's place, in operators that its opset has. */
  private final class Chain {
    private final NodeProto node;
    private final ElementType type;
    private final GraphProto.Builder graph;

    Chain(NodeProto node, ElementType type, GraphProto.Builder graph) {
      this.node = node;
      this.type = type;
      this.graph = graph;
    }

    void write() {
      switch (node.getOpType()) {
        case "Clip" -> bound("Min", "max", bound("Max", "min", node.getInput(0)));
        case "LeakyRelu" -> add("PRelu", node.getInput(0), number("alpha", 0));
        case "Swish" ->
            add(
                "Mul",
                node.getInput(0),
                add("Sigmoid", add("Mul", node.getInput(0), number("alpha", 1))));
        case "QLinearLeakyRelu" -> quantizedSlope();
        case "QGemm" -> scaleInput(1, "alpha");
        case "Attention", "LinearAttention" -> scaleInput(0, "scale");
        default -> product();
      }
      graph.getNodeBuilder(graph.getNodeCount() - 1).setOutput(0, node.getOutput(0));
    }

    private String bound(String operator, String attribute, String x) {
      return Math.abs(Attributes.real(node, attribute, Conventions.ENDLESS)) >= Conventions.ENDLESS
          ? x
          : add(operator, x, number(attribute, 0));
    }

    /** The same node, with a factor on one input in place of the attribute. */
    private void scaleInput(int position, String attribute) {
      NodeProto.Builder scaled =
          node.toBuilder()
              .setInput(position, add("Mul", node.getInput(position), number(attribute, 1)));
      scaled.getAttributeBuilderList().stream()
          .filter(each -> each.getName().equals(attribute))
          .forEach(each -> each.setF(1));
      graph.addNode(scaled);
    }

    private void quantizedSlope() {
      String x = add("DequantizeLinear", node.getInput(0), node.getInput(1), node.getInput(2));
      String zero = Graphs.input(node, 4);
      if (zero.isEmpty()) {
        int code = types.ofInput(node, 0).orElse(ElementType.UINT8).code;
        zero = constants.addPublic(Graphs.name(node) + ".zero", Tensor.ofLongs(0).reshape(), code);
      }
      add("QuantizeLinear", add("PRelu", x, number("alpha", 0)), node.getInput(3), zero);
    }

    private void product() {
      String zero = constants.addPublic(Graphs.name(node) + ".zero", Tensor.zeros(1), type.code);
      String product = add("Gemm", node.getInput(0), node.getInput(1), zero);
      Stream.of("transA", "transB")
          .flatMap(name -> Graphs.attribute(node, name).stream())
          .forEach(graph.getNodeBuilder(graph.getNodeCount() - 1)::addAttribute);
      String scaled = add("Mul", product, number("alpha", 1));
      String bias = new Flow.Use(node, 2).name();
      if (!bias.isEmpty()) {
        add("Add", scaled, add("Mul", bias, number("beta", 1)));
      }
    }

    private String number(String attribute, double otherwise) {
      return constants.addLiteral(
          Graphs.name(node) + "." + attribute,
          Tensor.scalar(type.rounded(Attributes.real(node, attribute, otherwise))),
          type.code);
    }

    private String add(String operator, String... inputs) {
      String output = constants.freshName(Graphs.name(node) + "." + operator);
      graph
          .addNodeBuilder()
          .setOpType(operator)
          .setName(output)
          .addAllInput(List.of(inputs))
          .addOutput(output);
      return output;
    }
  }
}
