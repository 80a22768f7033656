package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.nn.onnx.internal.graph.ExternalData;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites a model's classical operators, at its owner. What they have learnt moves out of their
 * attributes, which are public, into confidential constants of padded sizes.
 */
public final class MlLowering {
  private static final String DOMAIN = "ai.onnx.ml";

  /** For a file that has no standard operators of its own. */
  private static final int STANDARD_OPSET = 17;

  private MlLowering() {}

  public static ModelProto apply(ModelProto file, ExternalData external) {
    ModelProto.Builder model = file.toBuilder();
    // Only this class may say how a value is coded.
    model.getGraphBuilder().getInputBuilderList().forEach(ValueInfoProto.Builder::clearCoding);
    model.getGraphBuilder().getOutputBuilderList().forEach(ValueInfoProto.Builder::clearCoding);
    GraphProto graph = model.getGraph();
    if (graph.getNodeList().stream().noneMatch(MlLowering::isClassical)) {
      return model.build();
    }
    List<OperatorSetIdProto> opsets = new ArrayList<>(file.getOpsetImportList());
    long version =
        opsets.stream()
            .filter(opset -> opset.getDomain().equals(DOMAIN))
            .mapToLong(OperatorSetIdProto::getVersion)
            .max()
            .orElse(1);
    opsets.removeIf(opset -> opset.getDomain().equals(DOMAIN));
    if (opsets.stream().noneMatch(opset -> Graphs.isStandard(opset.getDomain()))) {
      opsets.add(OperatorSetIdProto.newBuilder().setVersion(STANDARD_OPSET).build());
    }
    GraphProto lowered =
        new GraphLowering(graph, neededInOrder(graph), version, external).lowered();
    return model.clearOpsetImport().addAllOpsetImport(opsets).setGraph(lowered).build();
  }

  static boolean isClassical(NodeProto node) {
    return node.getDomain().equals(DOMAIN);
  }

  /** The nodes that the outputs need, each after those that it reads. A cycle is refused later. */
  private static List<NodeProto> neededInOrder(GraphProto graph) {
    Map<String, NodeProto> producers = new HashMap<>();
    Set<String> given = Graphs.given(graph);
    for (NodeProto node : graph.getNodeList()) {
      for (String name : node.getOutputList()) {
        if (!name.isEmpty() && (given.contains(name) || producers.put(name, node) != null)) {
          throw new IllegalArgumentException("it defines the tensor '" + name + "' twice");
        }
      }
    }
    List<NodeProto> sorted = new ArrayList<>();
    Deque<NodeProto> path = new ArrayDeque<>();
    Deque<Iterator<String>> unread = new ArrayDeque<>(List.of(Graphs.outputs(graph).iterator()));
    while (unread.element().hasNext() || !path.isEmpty()) {
      if (!unread.element().hasNext()) {
        unread.pop();
        sorted.add(path.pop());
        continue;
      }
      NodeProto next = producers.get(unread.element().next());
      if (next != null) {
        next.getOutputList().forEach(producers::remove);
        path.push(next);
        unread.push(Graphs.reads(next).iterator());
      }
    }
    return sorted;
  }
}
