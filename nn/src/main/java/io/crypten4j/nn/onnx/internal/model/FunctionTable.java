package io.crypten4j.nn.onnx.internal.model;

import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.ops.Operators;
import io.crypten4j.nn.onnx.internal.wire.FunctionProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A model's own functions, and a check that their calls end and fit, which takes no longer than
 * reading them.
 */
final class FunctionTable {
  static final int MAX_DEPTH = 64;

  /**
   * The opset from which an operator has today's meaning, where its inputs and attributes do not
   * tell.
   */
  private static final Map<String, Integer> CHANGES =
      Map.of(
          "BatchNormalization",
          14,
          "Dropout",
          10,
          "GroupNormalization",
          21,
          "Hardmax",
          13,
          "LogSoftmax",
          13,
          "PRelu",
          7,
          "Resize",
          11,
          "Softmax",
          13,
          "TopK",
          10,
          "Attention",
          24);

  private record Key(String domain, String name, String overload) {
    Key {
      domain = Graphs.isStandard(domain) ? "" : domain;
    }
  }

  private final int opset;
  private final Map<Key, FunctionProto> functions = new HashMap<>();
  private final IdentityHashMap<FunctionProto, Long> sizes = new IdentityHashMap<>();
  private final Set<FunctionProto> open = Collections.newSetFromMap(new IdentityHashMap<>());

  FunctionTable(ModelProto model) {
    opset = Graphs.opset(model);
    for (FunctionProto function : model.getFunctionsList()) {
      if (functions.put(
              new Key(function.getDomain(), function.getName(), function.getOverload()), function)
          != null) {
        throw new IllegalArgumentException("it defines " + describe(function) + " twice");
      }
    }
    size(model.getGraph().getNodeList(), 0);
  }

  /** The function that a node calls. An operator of the library's comes first. */
  Optional<FunctionProto> calledBy(NodeProto node) {
    return Operators.supports(node)
        ? Optional.empty()
        : Optional.ofNullable(
            functions.get(new Key(node.getDomain(), node.getOpType(), node.getOverload())));
  }

  /** The nodes and calls that these nodes come to. */
  private long size(List<NodeProto> nodes, int depth) {
    requireDepth(depth);
    long size = nodes.size();
    for (NodeProto node : nodes) {
      size += calledBy(node).map(function -> size(function, depth + 1)).orElse(0L);
      size +=
          Graphs.subgraphs(node).stream()
              .mapToLong(graph -> size(graph.getNodeList(), depth + 1))
              .sum();
      requireNodes(size);
    }
    return size;
  }

  private long size(FunctionProto function, int depth) {
    Long size = sizes.get(function);
    if (size == null) {
      if (!open.add(function)) {
        throw new IllegalArgumentException(describe(function) + " calls itself");
      }
      requireSameMeaning(function);
      size = size(function.getNodeList(), depth);
      sizes.put(function, size);
    }
    return size;
  }

  private void requireSameMeaning(FunctionProto function) {
    long own =
        function.getOpsetImportList().stream()
            .filter(each -> Graphs.isStandard(each.getDomain()))
            .mapToLong(OperatorSetIdProto::getVersion)
            .max()
            .orElse(opset);
    Graphs.allNodes(GraphProto.newBuilder().addAllNode(function.getNodeList()).build())
        .forEach(
            node -> {
              Integer change = CHANGES.get(node.getOpType());
              if (change != null && (own < change) != (opset < change)) {
                throw new IllegalArgumentException(
                    "%s has opset %d and the model %d, in which %s means something else"
                        .formatted(describe(function), own, opset, node.getOpType()));
              }
            });
  }

  static void requireDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "its functions and subgraphs are nested more than " + MAX_DEPTH + " deep");
    }
  }

  static void requireNodes(long count) {
    if (count > ModelFile.MAX_NODES) {
      throw new IllegalArgumentException(
          "its functions, once written out, have more than " + ModelFile.MAX_NODES + " nodes");
    }
  }

  static String describe(FunctionProto function) {
    return "the function '" + function.getName() + "'";
  }
}
