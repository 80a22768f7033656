package io.crypten4j.nn.onnx.internal.graph;

import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Questions about a graph's structure. */
public final class Graphs {
  /** The domain of ONNX Runtime's own operators. */
  public static final String RUNTIME_DOMAIN = "com.microsoft";

  private static final int LAST_OPSET = 27;

  private Graphs() {}

  /**
   * The version of the standard operators. Older ones than 9 are let through, since most are the
   * same.
   */
  public static int opset(ModelProto model) {
    long version =
        model.getOpsetImportList().stream()
            .filter(opset -> isStandard(opset.getDomain()))
            .mapToLong(OperatorSetIdProto::getVersion)
            .max()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "it names no opset: it is cut short, or is not an ONNX model"));
    if (version < 1 || version > LAST_OPSET) {
      throw new IllegalArgumentException(
          "its opset is " + version + "; export it with one from 9 to " + LAST_OPSET);
    }
    return (int) version;
  }

  public static boolean isStandard(String domain) {
    return domain.isEmpty() || domain.equals("ai.onnx");
  }

  public static List<GraphProto> subgraphs(NodeProto node) {
    return node.getAttributeList().stream()
        .filter(AttributeProto::hasG)
        .map(AttributeProto::getG)
        .toList();
  }

  public static NodeProto mapSubgraphs(NodeProto node, UnaryOperator<GraphProto> map) {
    if (subgraphs(node).isEmpty()) {
      return node;
    }
    NodeProto.Builder mapped = node.toBuilder();
    mapped.getAttributeBuilderList().stream()
        .filter(AttributeProto.Builder::hasG)
        .forEach(attribute -> attribute.setG(map.apply(attribute.getG())));
    return mapped.build();
  }

  /** The graph's nodes, each after those of its subgraphs. */
  public static Stream<NodeProto> allNodes(GraphProto graph) {
    return graph.getNodeList().stream()
        .flatMap(
            node ->
                Stream.concat(subgraphs(node).stream().flatMap(Graphs::allNodes), Stream.of(node)));
  }

  /** The names that a node reads, those that its subgraphs take from outside included. */
  public static Set<String> reads(NodeProto node) {
    Set<String> names = new LinkedHashSet<>(node.getInputList());
    subgraphs(node).forEach(graph -> names.addAll(freeNames(graph)));
    names.remove("");
    return names;
  }

  /** The names that a graph uses and does not define. */
  public static Set<String> freeNames(GraphProto graph) {
    Set<String> names = new LinkedHashSet<>();
    graph.getNodeList().forEach(node -> names.addAll(reads(node)));
    names.addAll(outputs(graph));
    given(graph).forEach(names::remove);
    graph.getNodeList().forEach(node -> node.getOutputList().forEach(names::remove));
    return names;
  }

  public static Set<String> given(GraphProto graph) {
    return Stream.concat(
            graph.getInputList().stream().map(ValueInfoProto::getName),
            graph.getInitializerList().stream().map(TensorProto::getName))
        .collect(Collectors.toSet());
  }

  public static List<String> outputs(GraphProto graph) {
    return graph.getOutputList().stream().map(ValueInfoProto::getName).toList();
  }

  /** How many nodes read each name. Being an output of the graph counts as one more. */
  public static Map<String, Integer> uses(GraphProto graph) {
    Map<String, Integer> uses = new HashMap<>();
    graph
        .getNodeList()
        .forEach(node -> reads(node).forEach(name -> uses.merge(name, 1, Integer::sum)));
    outputs(graph).forEach(name -> uses.merge(name, 1, Integer::sum));
    return uses;
  }

  /** The sorted graph without the nodes that no output needs. */
  public static GraphProto pruned(GraphProto graph) {
    Set<String> needed = new HashSet<>(outputs(graph));
    Deque<NodeProto> nodes = new ArrayDeque<>();
    for (int i = graph.getNodeCount() - 1; i >= 0; i--) {
      if (graph.getNode(i).getOutputList().stream().anyMatch(needed::contains)) {
        nodes.push(mapSubgraphs(graph.getNode(i), Graphs::pruned));
        needed.addAll(reads(nodes.element()));
      }
    }
    return graph.toBuilder().clearNode().addAllNode(nodes).build();
  }

  /** The graph with a fresh name for each value of a subgraph whose own is already in use. */
  public static GraphProto withUniqueNames(GraphProto graph, UnaryOperator<String> fresh) {
    Set<String> seen = new HashSet<>(freeNames(graph));
    return renamed(graph, name -> name, name -> seen.add(name) ? name : fresh.apply(name));
  }

  /** The graph with other names in place of some that it takes from outside. */
  public static GraphProto reading(GraphProto graph, Map<String, String> others) {
    return renamed(graph, name -> others.getOrDefault(name, name), name -> name);
  }

  private static GraphProto renamed(
      GraphProto graph, UnaryOperator<String> outer, UnaryOperator<String> define) {
    Map<String, String> own = new HashMap<>(Map.of("", ""));
    graph.getInputList().forEach(input -> own.computeIfAbsent(input.getName(), define));
    graph
        .getNodeList()
        .forEach(node -> node.getOutputList().forEach(name -> own.computeIfAbsent(name, define)));
    UnaryOperator<String> scope =
        name -> Objects.requireNonNullElseGet(own.get(name), () -> outer.apply(name));
    GraphProto.Builder renamed = graph.toBuilder().clearNode();
    renamed.getInputBuilderList().forEach(input -> input.setName(scope.apply(input.getName())));
    renamed.getOutputBuilderList().forEach(output -> output.setName(scope.apply(output.getName())));
    for (NodeProto node : graph.getNodeList()) {
      renamed.addNode(
          mapSubgraphs(node, inner -> renamed(inner, scope, define)).toBuilder()
              .clearInput()
              .addAllInput(node.getInputList().stream().map(scope).toList())
              .clearOutput()
              .addAllOutput(node.getOutputList().stream().map(scope).toList()));
    }
    return renamed.build();
  }

  /** The name of a node's input, which is empty if the node leaves it out. */
  public static String input(NodeProto node, int position) {
    return position < node.getInputCount() ? node.getInput(position) : "";
  }

  public static Optional<AttributeProto> attribute(NodeProto node, String name) {
    return node.getAttributeList().stream()
        .filter(attribute -> attribute.getName().equals(name))
        .findFirst();
  }

  public static boolean isCastToReals(NodeProto node) {
    return node.getOpType().equals("Cast")
        && attribute(node, "to")
            .flatMap(to -> ElementType.find(to.getI()))
            .filter(to -> to.dtype == DType.REAL)
            .isPresent();
  }

  /** Runs code, and gives its errors the node's name. */
  public static <T> T callAs(NodeProto node, Supplier<T> code) {
    try {
      return code.get();
    } catch (IllegalArgumentException
        | IndexOutOfBoundsException
        | NegativeArraySizeException
        | ArithmeticException e) {
      // The last three come from attributes of the wrong length or size.
      throw new IllegalArgumentException(describe(node) + ": " + e.getMessage(), e);
    }
  }

  public static void runAs(NodeProto node, Runnable code) {
    callAs(
        node,
        () -> {
          code.run();
          return node;
        });
  }

  public static String describe(NodeProto node) {
    return node.getOpType() + " '" + name(node) + "'";
  }

  public static String name(NodeProto node) {
    return node.getName().isEmpty() && node.getOutputCount() > 0
        ? node.getOutput(0)
        : node.getName();
  }
}
