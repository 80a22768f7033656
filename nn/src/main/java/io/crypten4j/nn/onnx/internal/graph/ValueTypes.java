package io.crypten4j.nn.onnx.internal.graph;

import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The element type of each value in a sorted graph, worked out from its inputs and constants. A
 * malformed node's outputs have none, and it is refused when it runs.
 */
public final class ValueTypes {
  private final @Nullable ValueTypes outer;
  private final List<String> outputs;
  private final Map<String, Optional<ElementType>> types = new HashMap<>();
  private final Map<Subgraph, ValueTypes> subgraphs = new HashMap<>();

  /** A graph attribute, of the node with these outputs. */
  private record Subgraph(List<String> nodeOutputs, String attribute) {}

  private ValueTypes(GraphProto graph, @Nullable ValueTypes outer, @Nullable NodeProto owner) {
    this.outer = outer;
    this.outputs = Graphs.outputs(graph);
    for (int i = 0; i < graph.getInputCount(); i++) {
      ValueInfoProto input = graph.getInput(i);
      Optional<ElementType> type = ElementType.find(input.getType().getTensorType().getElemType());
      // A loop's body need not declare the types of its counter, its condition and what it carries.
      if (type.isEmpty() && outer != null && owner != null) {
        type =
            !owner.getOpType().equals("Loop")
                ? outer.ofInput(owner, i)
                : switch (i) {
                  case 0 -> Optional.of(ElementType.INT64);
                  case 1 -> Optional.of(ElementType.BOOL);
                  default -> outer.ofInput(owner, i);
                };
      }
      types.put(input.getName(), type);
    }
    graph
        .getInitializerList()
        .forEach(tensor -> types.put(tensor.getName(), ElementType.find(tensor.getDataType())));
    graph.getNodeList().forEach(this::add);
  }

  public static ValueTypes of(GraphProto graph) {
    return new ValueTypes(graph, null, null);
  }

  /** For a graph that has given up its constants. */
  public static ValueTypes of(GraphProto graph, Constants constants) {
    GraphProto.Builder typed = graph.toBuilder();
    constants
        .usedBy(graph)
        .forEach(
            each ->
                typed.addInitializer(
                    Tensors.header(each.name(), each.values().shape(), each.typeCode())));
    return of(typed.build());
  }

  private void add(NodeProto node) {
    for (AttributeProto attribute : node.getAttributeList()) {
      if (attribute.hasG()) {
        subgraphs.put(
            new Subgraph(node.getOutputList(), attribute.getName()),
            new ValueTypes(attribute.getG(), this, node));
      }
    }
    for (int i = 0; i < node.getOutputCount(); i++) {
      if (!node.getOutput(i).isEmpty()) {
        types.put(node.getOutput(i), infer(node, i));
      }
    }
  }

  private Optional<ElementType> infer(NodeProto node, int output) {
    Optional<ElementType> first = ofInput(node, 0);
    return switch (node.getOpType()) {
      case "Equal",
          "Less",
          "LessOrEqual",
          "Greater",
          "GreaterOrEqual",
          "And",
          "Or",
          "Xor",
          "Not",
          "IsInf",
          "IsNaN" ->
          Optional.of(ElementType.BOOL);
      case "Shape", "Size", "SequenceLength", "ArgMax", "ArgMin" -> Optional.of(ElementType.INT64);
      case "TopK", "MaxPool" -> output == 0 ? first : Optional.of(ElementType.INT64);
      case "Dropout" -> output == 0 ? first : Optional.of(ElementType.BOOL);
      case "Cast", "BitCast" -> named(node, "to");
      case "EyeLike" -> named(node, "dtype").or(() -> first);
      case "CastLike", "Where", "RMSNormalization", "QLinearConcat", "QLinearWhere" ->
          ofInput(node, 1);
      case "OneHot", "MatMulIntegerToFloat" -> ofInput(node, 2);
      case "BatchNormalization" -> output == 0 ? first : ofInput(node, 3);
      case "LayerNormalization" ->
          output == 0 ? first : named(node, "stash_type").or(() -> Optional.of(ElementType.FLOAT));
      case "ConstantOfShape" -> Optional.of(ElementType.FLOAT);
      case "If" -> ofResult(node, "then_branch", output);
      case "Loop" -> ofResult(node, "body", output + 1);
      case "Scan", "SequenceMap" -> ofResult(node, "body", output);
      case "SequenceEmpty" -> named(node, "dtype").or(() -> Optional.of(ElementType.FLOAT));
      case "Attention" -> output == 2 ? ofInput(node, 2) : first;
      case "LinearAttention" -> output == 0 ? first : ofInput(node, 3).or(() -> first);
      case "QuantizeLinear" ->
          ofInput(node, 2)
              .or(() -> named(node, "output_dtype"))
              .or(() -> Optional.of(ElementType.UINT8));
      case "DequantizeLinear" -> named(node, "output_dtype").or(() -> ofInput(node, 1));
      case "DynamicQuantizeLinear" ->
          Optional.of(output == 1 ? ElementType.FLOAT : ElementType.UINT8);
      case "ConvInteger", "MatMulInteger" -> Optional.of(ElementType.INT32);
      case "QLinearConv", "QLinearMatMul" -> ofInput(node, 7);
      case "QGemm" ->
          Graphs.input(node, 7).isEmpty() ? ofInput(node, 1) : ofInput(node, 8).or(() -> first);
      default -> first;
    };
  }

  private static Optional<ElementType> named(NodeProto node, String attribute) {
    return Graphs.attribute(node, attribute).flatMap(found -> ElementType.find(found.getI()));
  }

  private Optional<ElementType> ofResult(NodeProto node, String attribute, int position) {
    return inside(node, attribute)
        .filter(graph -> position < graph.outputs.size())
        .flatMap(graph -> graph.find(graph.outputs.get(position)));
  }

  /** The types in one of the node's graph attributes. */
  public Optional<ValueTypes> inside(NodeProto node, String attribute) {
    return Optional.ofNullable(subgraphs.get(new Subgraph(node.getOutputList(), attribute)));
  }

  public Optional<ElementType> ofInput(NodeProto node, int position) {
    return position < node.getInputCount() ? find(node.getInput(position)) : Optional.empty();
  }

  public Optional<ElementType> ofOutput(NodeProto node, int position) {
    return position < node.getOutputCount() ? find(node.getOutput(position)) : Optional.empty();
  }

  private Optional<ElementType> find(String name) {
    return outer == null || types.containsKey(name)
        ? types.getOrDefault(name, Optional.empty())
        : outer.find(name);
  }
}
