package io.crypten4j.nn.onnx.internal.model;

import io.crypten4j.nn.onnx.internal.graph.Constants;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.FunctionProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes each call of a model's own functions out in its place, so that nothing later need know of
 * them.
 */
final class LocalFunctions {
  private static final long FREE_BYTES = 1 << 25;

  /** Deeper subgraphs could not be parsed by the other parties. */
  private static final int MAX_GRAPH_DEPTH = 30;

  /**
   * Where some nodes stand.
   *
   * @param prefix of the names that they define; empty outside functions, where names stay
   * @param names what the names that they see have become
   * @param attributes those of the call that they belong to
   */
  private record Scope(
      String prefix,
      UnaryOperator<String> names,
      Map<String, AttributeProto> attributes,
      int depth) {}

  private final FunctionTable functions;
  private final Set<String> taken = new HashSet<>();
  private final long mostBytes;
  private long bytes;
  private long nodes;
  private long parts;

  private LocalFunctions(ModelProto model) {
    functions = new FunctionTable(model);
    mostBytes =
        Math.min(
            Integer.MAX_VALUE,
            FREE_BYTES + (long) Constants.MAX_COPIES * model.getSerializedSize());
    reserve(model.getGraph());
  }

  static ModelProto inlined(ModelProto given) {
    if (given.getFunctionsCount() == 0) {
      return given;
    }
    ModelProto model = withImportsOfFunctions(given);
    GraphProto graph =
        new LocalFunctions(model).graph(model.getGraph(), new Scope("", name -> name, Map.of(), 0));
    requireShallow(graph, 0);
    return model.toBuilder().clearFunctions().setGraph(graph).build();
  }

  /** A model need not import the domains that only its functions use. */
  private static ModelProto withImportsOfFunctions(ModelProto model) {
    Map<String, OperatorSetIdProto> missing = new LinkedHashMap<>();
    Function<OperatorSetIdProto, String> domain =
        each -> Graphs.isStandard(each.getDomain()) ? "" : each.getDomain();
    model.getFunctionsList().stream()
        .flatMap(function -> function.getOpsetImportList().stream())
        .forEach(
            each ->
                missing.merge(
                    domain.apply(each), each, (a, b) -> a.getVersion() < b.getVersion() ? b : a));
    model.getOpsetImportList().stream().map(domain).forEach(missing::remove);
    return model.toBuilder().addAllOpsetImport(missing.values()).build();
  }

  private static void requireShallow(GraphProto graph, int depth) {
    if (depth > MAX_GRAPH_DEPTH) {
      throw new IllegalArgumentException(
          "its subgraphs are nested more than " + MAX_GRAPH_DEPTH + " deep");
    }
    graph
        .getNodeList()
        .forEach(node -> Graphs.subgraphs(node).forEach(inner -> requireShallow(inner, depth + 1)));
  }

  private void reserve(GraphProto graph) {
    taken.addAll(Graphs.given(graph));
    taken.addAll(Graphs.outputs(graph));
    for (NodeProto node : graph.getNodeList()) {
      taken.addAll(node.getInputList());
      taken.addAll(node.getOutputList());
      Graphs.subgraphs(node).forEach(this::reserve);
    }
  }

  private GraphProto graph(GraphProto graph, Scope outer) {
    Map<String, String> own = new HashMap<>();
    if (!outer.prefix.isEmpty()) {
      define(
          Stream.concat(Graphs.given(graph).stream().sorted(), results(graph.getNodeList())),
          outer.prefix,
          own);
    }
    UnaryOperator<String> names =
        name -> Objects.requireNonNullElseGet(own.get(name), () -> outer.names.apply(name));
    GraphProto.Builder written = graph.toBuilder().clearNode();
    written.getInputBuilderList().forEach(each -> each.setName(names.apply(each.getName())));
    written.getOutputBuilderList().forEach(each -> each.setName(names.apply(each.getName())));
    written.getInitializerBuilderList().forEach(each -> each.setName(names.apply(each.getName())));
    spend(written.build().getSerializedSize());
    write(
        graph.getNodeList(),
        new Scope(outer.prefix, names, outer.attributes, outer.depth + 1),
        written);
    return written.build();
  }

  private static Stream<String> results(List<NodeProto> nodes) {
    return nodes.stream().flatMap(node -> node.getOutputList().stream());
  }

  private void define(Stream<String> names, String prefix, Map<String, String> own) {
    names
        .filter(name -> !name.isEmpty())
        .forEach(name -> own.computeIfAbsent(name, key -> fresh(prefix + key)));
  }

  private String fresh(String wanted) {
    String name = wanted;
    while (!taken.add(name)) {
      name += "#" + taken.size();
    }
    spend(name.length());
    return name;
  }

  private void write(List<NodeProto> given, Scope scope, GraphProto.Builder graph) {
    FunctionTable.requireDepth(scope.depth);
    for (NodeProto original : given) {
      NodeProto node = placed(original, scope);
      functions
          .calledBy(node)
          .ifPresentOrElse(
              function -> writeCall(node, function, scope.depth + 1, graph),
              () -> graph.addNode(node));
    }
  }

  /** The node with the names and the attributes of the call that it belongs to. */
  private NodeProto placed(NodeProto node, Scope scope) {
    FunctionTable.requireNodes(++nodes);
    parts += node.getInputCount() + node.getOutputCount() + node.getAttributeCount();
    if (parts > ModelFile.MAX_PARTS) {
      throw new IllegalArgumentException(
          "its functions, once written out, have more than " + ModelFile.MAX_PARTS + " parts");
    }
    NodeProto.Builder placed = node.toBuilder().clearInput().clearOutput().clearAttribute();
    if (!node.getName().isEmpty()) {
      placed.setName(scope.prefix + node.getName());
    }
    node.getInputList().forEach(name -> placed.addInput(scope.names.apply(name)));
    node.getOutputList().forEach(name -> placed.addOutput(scope.names.apply(name)));
    spend(placed.build().getSerializedSize());
    for (AttributeProto attribute : node.getAttributeList()) {
      if (!attribute.getRefAttrName().isEmpty()) {
        AttributeProto given = scope.attributes.get(attribute.getRefAttrName());
        if (given != null) {
          placed.addAttribute(copied(given.toBuilder().setName(attribute.getName()).build()));
        }
        spend(attribute.getSerializedSize());
      } else {
        placed.addAttribute(
            attribute.hasG()
                ? attribute.toBuilder().setG(graph(attribute.getG(), scope)).build()
                : copied(attribute));
      }
    }
    return placed.build();
  }

  private AttributeProto copied(AttributeProto attribute) {
    spend(attribute.getSerializedSize() + 1);
    nodes += Graphs.allNodes(attribute.getG()).count();
    return attribute;
  }

  private void writeCall(
      NodeProto call, FunctionProto function, int depth, GraphProto.Builder graph) {
    if (call.getInputCount() > function.getInputCount()
        || call.getOutputCount() > function.getOutputCount()) {
      throw new IllegalArgumentException(
          Graphs.describe(call) + " has more inputs or outputs than its function");
    }
    spend(function.getInputCount() + function.getAttributeProtoCount());
    String prefix = Graphs.name(call) + "/";
    Map<String, String> own = new HashMap<>(Map.of("", ""));
    for (int i = 0; i < function.getInputCount(); i++) {
      own.putIfAbsent(function.getInput(i), Graphs.input(call, i));
    }
    Set<String> computed = results(function.getNodeList()).collect(Collectors.toSet());
    for (int i = 0; i < call.getOutputCount(); i++) {
      if (!call.getOutput(i).isEmpty() && computed.contains(function.getOutput(i))) {
        own.putIfAbsent(function.getOutput(i), call.getOutput(i));
      }
    }
    define(results(function.getNodeList()), prefix, own);
    UnaryOperator<String> names =
        name ->
            Optional.ofNullable(own.get(name))
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            FunctionTable.describe(function)
                                + " uses the tensor '"
                                + name
                                + "', which it does not define"));
    Map<String, AttributeProto> attributes = new HashMap<>();
    Scope scope = new Scope(prefix, names, attributes, depth);
    call.getAttributeList().forEach(given -> attributes.putIfAbsent(given.getName(), given));
    for (AttributeProto usual : function.getAttributeProtoList()) {
      if (!attributes.containsKey(usual.getName())) {
        attributes.put(
            usual.getName(),
            usual.hasG() ? usual.toBuilder().setG(graph(usual.getG(), scope)).build() : usual);
      }
    }
    write(function.getNodeList(), scope, graph);
    // An output may be an input, or another output.
    for (int i = 0; i < call.getOutputCount(); i++) {
      if (!call.getOutput(i).isEmpty()
          && !names.apply(function.getOutput(i)).equals(call.getOutput(i))) {
        graph
            .addNodeBuilder()
            .setOpType("Identity")
            .addInput(names.apply(function.getOutput(i)))
            .addOutput(call.getOutput(i));
      }
    }
  }

  private void spend(long more) {
    bytes += more;
    if (bytes > mostBytes) {
      throw new IllegalArgumentException(
          "its functions, once written out, take more than "
              + Constants.MAX_COPIES
              + " times the room of its file");
    }
  }
}
