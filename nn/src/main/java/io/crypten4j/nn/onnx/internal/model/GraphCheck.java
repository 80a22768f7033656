package io.crypten4j.nn.onnx.internal.model;

import io.crypten4j.nn.onnx.internal.call.TensorSequence;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.ops.Operators;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;

/** Refuses a graph that cannot run, and puts the nodes of one that can in order. */
final class GraphCheck {
  private GraphCheck() {}

  static GraphProto sorted(GraphProto graph) {
    Set<String> unsupported = new TreeSet<>();
    Graphs.allNodes(graph)
        .filter(node -> !Operators.supports(node))
        .forEach(
            node ->
                unsupported.add(
                    (Graphs.isStandard(node.getDomain()) ? "" : node.getDomain() + ".")
                        + node.getOpType()));
    if (!unsupported.isEmpty()) {
      throw new IllegalArgumentException(
          "these operators are not supported: " + String.join(", ", unsupported));
    }
    Set<String> unknown = Graphs.freeNames(graph);
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException(
          "it uses the tensor '" + unknown.iterator().next() + "', which nothing defines");
    }
    GraphProto.Builder sorted = sort(graph).toBuilder();
    for (ValueInfoProto.Builder output : sorted.getOutputBuilderList()) {
      if (output.getType().getSequenceType().getElemType().hasTensorType()) {
        throw TensorSequence.refusedAsOutput(output.getName());
      }
      // A classifier's sequence of maps has become a tensor by now.
      if (output.getType().hasSequenceType()) {
        output.getTypeBuilder().clearSequenceType();
      }
    }
    return sorted.build();
  }

  /** Keeps the file's order wherever that is valid. */
  private static GraphProto sort(GraphProto graph) {
    if (graph.getSparseInitializerCount() > 0) {
      throw new IllegalArgumentException("it has sparse initializers, which are not supported");
    }
    if (Graphs.outputs(graph).contains("")) {
      throw new IllegalArgumentException("one of its outputs has no name");
    }
    List<NodeProto> nodes = graph.getNodeList();
    Set<String> given = Graphs.given(graph);
    Map<String, List<Integer>> readers = new HashMap<>();
    for (NodeProto node : nodes) {
      for (String name : node.getOutputList()) {
        if (!name.isEmpty()
            && (given.contains(name) || readers.put(name, new ArrayList<>()) != null)) {
          throw new IllegalArgumentException("it defines the tensor '" + name + "' twice");
        }
      }
    }
    int[] missing = new int[nodes.size()];
    PriorityQueue<Integer> ready = new PriorityQueue<>();
    for (int i = 0; i < missing.length; i++) {
      for (String name : Graphs.reads(nodes.get(i))) {
        List<Integer> waiting = readers.get(name);
        if (waiting != null) {
          waiting.add(i);
          missing[i]++;
        }
      }
      if (missing[i] == 0) {
        ready.add(i);
      }
    }
    GraphProto.Builder sorted = graph.toBuilder().clearNode();
    for (Integer next = ready.poll(); next != null; next = ready.poll()) {
      sorted.addNode(Graphs.mapSubgraphs(nodes.get(next), GraphCheck::sort));
      for (String name : nodes.get(next).getOutputList()) {
        readers.getOrDefault(name, List.of()).stream()
            .filter(reader -> --missing[reader] == 0)
            .forEach(ready::add);
      }
    }
    for (int i = 0; i < missing.length; i++) {
      if (missing[i] > 0) {
        throw new IllegalArgumentException(
            "its graph has a cycle, which " + Graphs.describe(nodes.get(i)) + " depends on");
      }
    }
    return sorted.build();
  }
}
