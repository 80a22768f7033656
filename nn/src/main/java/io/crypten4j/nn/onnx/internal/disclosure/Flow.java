package io.crypten4j.nn.onnx.internal.disclosure;

import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.ops.Operators;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where each value of a graph comes from and goes to, through subgraphs too. The graph must be
 * sorted, and its names unique.
 */
public final class Flow {
  /** Stands for a value that crosses into or out of a subgraph. */
  static final String LINK = "Link";

  /** These give all the elements of their first input. */
  public static final Set<String> MOVES =
      Set.of(
          "Cast",
          "CastLike",
          "Expand",
          "Flatten",
          "Identity",
          "Reshape",
          "Squeeze",
          "Tile",
          "Transpose",
          "Unsqueeze");

  /** One input of one node. */
  record Use(NodeProto node, int position) {
    String name() {
      return Graphs.input(node, position);
    }

    String operator() {
      return node.getOpType();
    }

    /** The other input of a node that has two. */
    Use other() {
      return new Use(node, position == 0 ? 1 : 0);
    }

    boolean isIndex() {
      return position == 1 && operator().startsWith("Gather");
    }

    /** Whether the operator's table lists it as a setting, though this node may never read it. */
    boolean isListedSetting() {
      return Operators.find(operator()).filter(found -> found.isSetting(position)).isPresent();
    }
  }

  private final int opset;
  private final List<NodeProto> nodes = new ArrayList<>();
  private final Map<String, NodeProto> producers = new HashMap<>();
  private final Map<String, List<Use>> uses = new HashMap<>();

  public Flow(GraphProto graph, int opset) {
    this.opset = opset;
    graph.getNodeList().forEach(this::add);
    Graphs.outputs(graph).forEach(name -> link("", List.of(name)));
  }

  private void add(NodeProto node) {
    switch (node.getOpType()) {
      case "If" -> addBranches(node);
      case "Loop" -> addLoop(node);
      case "Scan", "SequenceMap" -> addScan(node);
      default -> register(node);
    }
  }

  private void addBranches(NodeProto node) {
    register(node.toBuilder().setName(Graphs.name(node)).clearOutput().clearAttribute().build());
    List<GraphProto> branches = Graphs.subgraphs(node);
    branches.forEach(branch -> branch.getNodeList().forEach(this::add));
    for (int i = 0; i < node.getOutputCount(); i++) {
      List<String> sources = new ArrayList<>(List.of(new Use(node, 0).name()));
      for (GraphProto branch : branches) {
        sources.add(output(branch, i));
      }
      link(node.getOutput(i), sources);
    }
  }

  private void addLoop(NodeProto node) {
    GraphProto body = body(node);
    NodeProto.Builder header = NodeProto.newBuilder().setOpType("Loop").setName(Graphs.name(node));
    String condition = new Use(node, 1).name();
    register(header.clone().addInput(new Use(node, 0).name()).addInput(condition).build());
    for (int i = 0; i < body.getInputCount(); i++) {
      String name = body.getInput(i).getName();
      if (i == 0) {
        register(NodeProto.newBuilder().setOpType("Range").addOutput(name).build());
      } else {
        link(name, List.of(new Use(node, i).name(), output(body, i - 1)));
      }
    }
    body.getNodeList().forEach(this::add);
    register(header.addInput("").addInput(condition.isEmpty() ? "" : output(body, 0)).build());
    for (int i = 0; i < node.getOutputCount(); i++) {
      link(node.getOutput(i), List.of(new Use(node, i + 2).name(), output(body, i + 1)));
    }
  }

  /** The body's inputs and outputs are the node's, or their parts. A scan's first ones go round. */
  private void addScan(NodeProto node) {
    GraphProto body = body(node);
    long states =
        Graphs.attribute(node, "num_scan_inputs")
            .map(scanned -> node.getInputCount() - scanned.getI())
            .orElse(0L);
    for (int i = 0; i < body.getInputCount(); i++) {
      link(
          body.getInput(i).getName(),
          List.of(Graphs.input(node, i), i < states ? output(body, i) : ""));
    }
    body.getNodeList().forEach(this::add);
    for (int i = 0; i < node.getOutputCount(); i++) {
      link(node.getOutput(i), List.of(i < states ? Graphs.input(node, i) : "", output(body, i)));
    }
  }

  private static GraphProto body(NodeProto node) {
    return Graphs.attribute(node, "body").orElse(AttributeProto.getDefaultInstance()).getG();
  }

  private static String output(GraphProto graph, int position) {
    return position < graph.getOutputCount() ? graph.getOutput(position).getName() : "";
  }

  private void link(String output, List<String> sources) {
    register(NodeProto.newBuilder().setOpType(LINK).addAllInput(sources).addOutput(output).build());
  }

  private void register(NodeProto node) {
    nodes.add(node);
    results(node).forEach(name -> producers.put(name, node));
    inputs(node)
        .forEach(use -> uses.computeIfAbsent(use.name(), name -> new ArrayList<>()).add(use));
  }

  /** Each node comes after those that it reads, except around a loop. */
  List<NodeProto> nodes() {
    return nodes;
  }

  Optional<NodeProto> producer(String name) {
    return Optional.ofNullable(producers.get(name));
  }

  List<Use> uses(String name) {
    return uses.getOrDefault(name, List.of());
  }

  static Stream<String> results(NodeProto node) {
    return node.getOutputList().stream().filter(name -> !name.isEmpty());
  }

  static Stream<Use> inputs(NodeProto node) {
    return IntStream.range(0, node.getInputCount())
        .mapToObj(i -> new Use(node, i))
        .filter(use -> !use.name().isEmpty());
  }

  /** Whether the node looks at the input's elements, and not just at its shape or its type. */
  boolean readsValues(Use use) {
    return switch (use.operator()) {
      case "Shape", "Size", "SequenceLength", "EyeLike" -> false;
      case "CastLike" -> use.position() == 0;
      case "Dropout" -> use.position() != 1 || !new Use(use.node(), 2).name().isEmpty();
      case "Resize" ->
          use.position() != 1
              || opset < 11
              || Attributes.text(use.node(), "coordinate_transformation_mode", "")
                  .equals("tf_crop_and_resize");
      default -> true;
    };
  }

  /** Whether it says which of a tensor's sizes are wanted. */
  boolean picksSizes(Use use) {
    return use.isIndex()
        && producer(use.other().name())
            .filter(node -> node.getOpType().equals("Shape"))
            .isPresent();
  }

  /** Whether the node computes with the input's elements, and is not just set up by them. */
  boolean isOperand(Use use) {
    return readsValues(use) && (!use.isListedSetting() || use.operator().equals("Pow"));
  }

  Stream<Use> operands(NodeProto node) {
    return inputs(node).filter(this::isOperand);
  }

  /** The names, and all that is computed from their values. */
  Set<String> after(Stream<String> names) {
    return closure(
        names,
        name -> uses(name).stream().filter(this::isOperand).flatMap(use -> results(use.node())));
  }

  /** The names, and the operands behind them as far as the test lets the search pass. */
  Set<String> before(Stream<String> names, Predicate<Use> passes) {
    return closure(
        names,
        name -> producer(name).stream().flatMap(this::operands).filter(passes).map(Use::name));
  }

  private static Set<String> closure(Stream<String> start, Function<String, Stream<String>> next) {
    Set<String> found = start.collect(Collectors.toCollection(HashSet::new));
    Deque<String> open = new ArrayDeque<>(found);
    while (!open.isEmpty()) {
      next.apply(open.remove()).filter(found::add).forEach(open::add);
    }
    return found;
  }
}
