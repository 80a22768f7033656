package io.crypten4j.nn.onnx.internal.graph;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Takes every initializer, Constant node and fill value out of a graph and its subgraphs, so that
 * none is overlooked.
 */
public final class Constants {
  public enum Origin {
    /** As exporters write weights. */
    INITIALIZER,
    /** As they write literals. */
    NODE,
    /** Made from a classical model's attributes. It is no parameter, and has no role. */
    CONFIDENTIAL,
    /** Made here, from nothing that is private. */
    FILLER
  }

  public record Constant(String name, PlainTensor values, int typeCode, Origin origin) {
    public ElementType type() {
      return ElementType.of(typeCode);
    }

    /** Whether it is stored as exporters store parameters, such as the bias of one output. */
    public boolean looksLearnt() {
      Shape shape = values.shape();
      return values.dtype() == DType.REAL
          && origin != Origin.CONFIDENTIAL
          && (shape.numel() > 1 || (origin == Origin.INITIALIZER && shape.rank() > 0));
    }
  }

  /** Tied weights are copied, but a small file must not be able to fill the heap that way. */
  public static final int MAX_COPIES = 16;

  private static final long FREE_ELEMENTS = 1 << 22;
  private static final long MAX_TOTAL_ELEMENTS = 1L << 31;

  private final ExternalData external;
  private final Map<String, Constant> all = new LinkedHashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> suffixes = new HashMap<>();
  private long elements;
  private long computedElements;

  public Constants(ExternalData external) {
    this.external = external;
  }

  public GraphProto extract(GraphProto graph) {
    reserveNames(graph);
    return extract(graph, true);
  }

  private void reserveNames(GraphProto graph) {
    taken.addAll(Graphs.given(graph));
    for (NodeProto node : graph.getNodeList()) {
      taken.addAll(node.getOutputList());
      Graphs.subgraphs(node).forEach(this::reserveNames);
    }
  }

  private GraphProto extract(GraphProto graph, boolean main) {
    GraphProto.Builder bare = graph.toBuilder().clearNode().clearInitializer().clearInput();
    Set<String> initialized =
        graph.getInitializerList().stream().map(TensorProto::getName).collect(Collectors.toSet());
    graph.getInputList().stream()
        .filter(input -> !initialized.contains(input.getName()))
        .forEach(bare::addInput);
    for (TensorProto tensor : graph.getInitializerList()) {
      Origin origin = tensor.getConfidential() ? Origin.CONFIDENTIAL : Origin.INITIALIZER;
      lift(tensor.getName(), tensor, origin, main, bare);
    }
    for (NodeProto node : graph.getNodeList()) {
      if (node.getOpType().equals("Constant")) {
        if (node.getOutputCount() != 1) {
          throw new IllegalArgumentException(Graphs.describe(node) + " must have one output");
        }
        lift(node.getOutput(0), value(node), Origin.NODE, main, bare);
        continue;
      }
      NodeProto inner =
          Graphs.mapSubgraphs(
              Attributes.withoutIdleGraphs(node), subgraph -> extract(subgraph, false));
      bare.addNode(node.getOpType().equals("ConstantOfShape") ? liftFill(inner, bare) : inner);
    }
    return bare.build();
  }

  /** A fill becomes the expansion of a constant. Zeros of floats are the operator's default. */
  private NodeProto liftFill(NodeProto node, GraphProto.Builder graph) {
    NodeProto.Builder plain = node.toBuilder().clearAttribute();
    Optional<AttributeProto> value = Graphs.attribute(node, "value");
    if (value.isEmpty()) {
      return plain.build();
    }
    String name = freshName(Graphs.name(node) + ".value");
    TensorProto given = value.get().getT().toBuilder().setName(name).build();
    if (Tensors.shape(given).numel() != 1) {
      throw new IllegalArgumentException(Graphs.describe(node) + ": its value is not one number");
    }
    TensorProto scalar = given.toBuilder().clearDims().build();
    if (given.getDataType() == ElementType.FLOAT.code
        && Tensors.decode(external.resolve(scalar)).item() == 0) {
      return plain.build();
    }
    lift(name, scalar, Origin.NODE, true, graph);
    return plain
        .setOpType("Expand")
        .clearInput()
        .addInput(name)
        .addAllInput(node.getInputList())
        .build();
  }

  /** Two subgraphs may use one name, so theirs get a new one, and a node that gives it the old. */
  private void lift(
      String name, TensorProto tensor, Origin origin, boolean main, GraphProto.Builder graph) {
    TensorProto named = tensor.toBuilder().setName(name).build();
    elements += Tensors.shape(named).numel();
    if (elements > MAX_TOTAL_ELEMENTS || (main && all.containsKey(name))) {
      throw new IllegalArgumentException(
          elements > MAX_TOTAL_ELEMENTS
              ? "its constants have more than " + MAX_TOTAL_ELEMENTS + " elements in all"
              : "it defines the tensor '" + name + "' twice");
    }
    String unique = main ? name : freshName(name);
    all.put(
        unique,
        new Constant(
            unique, Tensors.decode(external.resolve(named)), tensor.getDataType(), origin));
    if (!main) {
      graph.addNode(NodeProto.newBuilder().setOpType("Identity").addInput(unique).addOutput(name));
    }
  }

  private static TensorProto value(NodeProto node) {
    AttributeProto value =
        node.getAttributeCount() == 1 ? node.getAttribute(0) : AttributeProto.getDefaultInstance();
    TensorProto.Builder reals = TensorProto.newBuilder().setDataType(ElementType.FLOAT.code);
    TensorProto.Builder integers = TensorProto.newBuilder().setDataType(ElementType.INT64.code);
    return switch (value.getName()) {
      case "value" -> value.getT();
      case "value_float" -> reals.addFloatData(value.getF()).build();
      case "value_floats" ->
          reals.addDims(value.getFloatsCount()).addAllFloatData(value.getFloatsList()).build();
      case "value_int" -> integers.addInt64Data(value.getI()).build();
      case "value_ints" ->
          integers.addDims(value.getIntsCount()).addAllInt64Data(value.getIntsList()).build();
      default ->
          throw new IllegalArgumentException(
              Graphs.describe(node) + " is not one dense tensor of numbers");
    };
  }

  public String freshName(String wanted) {
    String name = wanted;
    while (!taken.add(name)) {
      name = wanted + "#" + suffixes.merge(wanted, 1, Integer::sum);
    }
    return name;
  }

  public Optional<Constant> find(String name) {
    return Optional.ofNullable(all.get(name));
  }

  /** Adds a weight that was computed from others, and returns its name. */
  public String add(String wanted, Tensor values, int typeCode) {
    return add(wanted, values, typeCode, Origin.INITIALIZER);
  }

  public String addPublic(String wanted, Tensor values, int typeCode) {
    return add(wanted, values, typeCode, Origin.FILLER);
  }

  /** Adds a number or a table that was taken out of an attribute or a mask. */
  public String addLiteral(String wanted, Tensor values, int typeCode) {
    return add(wanted, values, typeCode, Origin.NODE);
  }

  public void replace(String name, Tensor values) {
    all.computeIfPresent(
        name, (key, old) -> new Constant(key, values.plain(), old.typeCode(), old.origin()));
  }

  /** Makes a node's result a constant of that name, in the node's place. */
  public void define(String name, Tensor values, int typeCode) {
    put(name, values, typeCode, Origin.INITIALIZER);
  }

  private String add(String wanted, Tensor values, int typeCode, Origin origin) {
    String name = freshName(wanted);
    put(name, values, typeCode, origin);
    return name;
  }

  private void put(String name, Tensor values, int typeCode, Origin origin) {
    computedElements += values.numel();
    if (computedElements > MAX_COPIES * elements + FREE_ELEMENTS) {
      throw new IllegalArgumentException(
          "its batch norms and quantised weights, once folded, would take more than "
              + MAX_COPIES
              + " times the room of its constants");
    }
    all.put(name, new Constant(name, values.plain(), typeCode, origin));
  }

  public List<Constant> usedBy(GraphProto graph) {
    return named(Graphs.freeNames(graph)::contains);
  }

  /** In the order in which they were found. */
  public List<Constant> named(Predicate<String> wanted) {
    return all.values().stream().filter(constant -> wanted.test(constant.name())).toList();
  }
}
