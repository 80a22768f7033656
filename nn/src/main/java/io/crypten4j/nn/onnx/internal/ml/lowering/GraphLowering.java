package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.ExternalData;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedArithmetic;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedMoves;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedTable;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.MlAttributes;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Goes through a graph's nodes. One that treats each cell on its own is only traced, and is written
 * if some node needs its numbers. Trees and linear models take the traced table in their place.
 */
final class GraphLowering {
  private final GraphProto graph;
  private final List<NodeProto> nodes;
  private final ExternalData external;
  private final GraphDraft draft;
  private final TextValues texts = new TextValues();
  private final GraphValues values;
  private final Encoders encoders;
  private final Preprocessors preprocessors;
  private final Predictors predictors;

  /** The nodes are in order, and the version is that of the classical operators. */
  GraphLowering(GraphProto graph, List<NodeProto> nodes, long version, ExternalData external) {
    this.graph = graph;
    this.nodes = nodes;
    this.external = external;
    Set<String> taken = new HashSet<>(Graphs.given(graph));
    taken.addAll(Graphs.freeNames(graph));
    Graphs.allNodes(graph).forEach(node -> taken.addAll(node.getOutputList()));
    draft = new GraphDraft(taken);
    values = new GraphValues(draft, external, node -> Graphs.runAs(node, () -> write(node)));
    encoders = new Encoders(values, texts, version);
    preprocessors = new Preprocessors(values);
    predictors = new Predictors(values, texts);
  }

  GraphProto lowered() {
    graph.getInitializerList().forEach(this::addConstant);
    ModelBorder border = new ModelBorder(graph, values, texts);
    border.readInputs(nodes, external);
    for (NodeProto node : nodes) {
      Graphs.runAs(node, () -> visit(node));
    }
    return border.finish(encoders);
  }

  private void addConstant(TensorProto tensor) {
    if (tensor.getDataType() == TextValues.TYPE) {
      PlainTensor hashes = texts.addConstant(tensor);
      draft.confidential(tensor.getName(), hashes, ElementType.INT64);
      values.addConstant(Tensors.encode(tensor.getName(), hashes, ElementType.INT64.code));
    } else {
      draft.graph().addInitializer(tensor);
      values.addConstant(tensor);
    }
  }

  private void visit(NodeProto given) {
    if (given.getOpType().equals("Constant")
        && given.getOutputCount() == 1
        && Graphs.attribute(given, "value").isPresent()) {
      TensorProto value =
          given.getAttribute(0).getT().toBuilder().setName(given.getOutput(0)).build();
      if (value.getDataType() == TextValues.TYPE) {
        addConstant(value);
        return;
      }
      values.addConstant(value);
    }
    if (MlLowering.isClassical(given)
        && (given.getInputCount() == 0 || given.getInputList().contains(""))) {
      throw new IllegalArgumentException("an input is missing");
    }
    NodeProto node = texts.follow(given);
    TracedTable table = node.getOutputCount() == 1 ? trace(node) : null;
    if (table == null) {
      write(node);
    } else {
      values.addTraced(node, table);
    }
  }

  private @Nullable TracedTable trace(NodeProto node) {
    boolean encodes = Encoders.handles(node);
    List<TracedTable> operands = values.operands(node, encodes);
    if (operands.isEmpty()) {
      return null;
    }
    MlAttributes attributes = new MlAttributes(node, external);
    if (MlLowering.isClassical(node)) {
      return encodes
          ? encoders.trace(attributes, operands.get(0))
          : Preprocessors.trace(attributes, operands);
    }
    if (!Graphs.isStandard(node.getDomain())) {
      return null;
    }
    return switch (node.getOpType()) {
      case "Cast" ->
          ElementType.find(attributes.integer("to", 0))
              .map(type -> TracedArithmetic.cast(operands.get(0), type))
              .orElse(null);
      case "Clip" -> clipped(attributes, operands);
      default -> {
        TracedTable moved = TracedMoves.apply(node, operands);
        // Before opset 7, an attribute changes how operands broadcast.
        yield moved != null || node.getAttributeCount() > 0
            ? moved
            : TracedArithmetic.apply(node.getOpType(), operands);
      }
    };
  }

  /** The operands are those that are there. Before opset 11 the bounds are attributes. */
  private static @Nullable TracedTable clipped(MlAttributes given, List<TracedTable> operands) {
    Iterator<TracedTable> next = operands.iterator();
    TracedTable x = next.next();
    for (int position = 1; position <= 2 && x != null; position++) {
      String attribute = position == 1 ? "min" : "max";
      TracedTable bound = null;
      if (position < given.node().getInputCount() && !given.node().getInput(position).isEmpty()) {
        bound = next.next();
      } else if (given.has(attribute)) {
        bound = TracedTable.constant(x.type(), PlainTensor.scalar(given.real(attribute, 0)));
      }
      x =
          bound == null
              ? x
              : TracedArithmetic.withConstant(position == 1 ? "Max" : "Min", x, bound);
    }
    return x;
  }

  /** An isolation forest ends in a power of 2, and a Pow's exponent could not depend on the row. */
  private Optional<String> exponential(NodeProto power) {
    Optional<PlainTensor> base =
        values
            .number(power.getInput(0))
            .filter(number -> number.dtype() == DType.REAL && number.item() > 0);
    if (base.isEmpty() || values.number(power.getInput(1)).isPresent()) {
      return Optional.empty();
    }
    String exponent =
        values.linear.scaled(
            values.numbers(power.getInput(1)),
            new double[1],
            new double[] {Math.log(base.get().item())});
    return Optional.of(draft.node("Exp", draft.cast(exponent, ElementType.DOUBLE)));
  }

  /** An operator that is not known here stays as it is, to be refused with any others. */
  private void write(NodeProto node) {
    MlAttributes attributes = new MlAttributes(node, external);
    List<String> results = List.of();
    if (Encoders.handles(node)) {
      results = List.of(encoders.write(attributes));
    } else if (node.getOpType().equals("Pow") && node.getInputCount() == 2) {
      results = exponential(node).stream().toList();
    } else if (MlLowering.isClassical(node)) {
      results =
          preprocessors
              .write(attributes)
              .map(List::of)
              .orElseGet(() -> predictors.write(attributes));
    }
    if (results.isEmpty()) {
      Graphs.reads(node).forEach(values::numbers);
      draft.graph().addNode(node);
      return;
    }
    if (node.getOutputCount() > results.size()) {
      throw new IllegalArgumentException(
          "it has " + node.getOutputCount() + " outputs; expected " + results.size());
    }
    for (int i = 0; i < node.getOutputCount(); i++) {
      if (!node.getOutput(i).isEmpty()) {
        values.define(node.getOutput(i), results.get(i));
      }
    }
  }
}
