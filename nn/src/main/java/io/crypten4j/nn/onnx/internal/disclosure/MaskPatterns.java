package io.crypten4j.nn.onnx.internal.disclosure;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.graph.Constants;
import io.crypten4j.nn.onnx.internal.graph.Constants.Constant;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns each additive mask into its number and a table of where that stands. The number may then be
 * public while the pattern, such as the edges of a graph, stays secret. A causal mask has none to
 * hide.
 */
public final class MaskPatterns {
  private MaskPatterns() {}

  public static GraphProto setApart(GraphProto graph, Constants constants) {
    Set<String> outputs = Set.copyOf(Graphs.outputs(graph));
    Map<String, String> rebuilt = new HashMap<>();
    List<NodeProto> nodes = new ArrayList<>();
    for (Constant mask : constants.usedBy(graph)) {
      if (outputs.contains(mask.name()) || !hasPattern(mask)) {
        continue;
      }
      String name = mask.name();
      String pattern =
          constants.addLiteral(
              name + ".pattern", Tensor.of(mask.values()).ne(0), ElementType.BOOL.code);
      constants.replace(name, Tensor.scalar(Conventions.soleValue(mask.values())));
      // The pattern itself is zero wherever nothing is masked.
      NodeProto.Builder zeros =
          node("Cast", constants.freshName(name + ".zeros"), pattern)
              .addAttribute(
                  AttributeProto.newBuilder().setName("to").setType(2).setI(mask.typeCode()));
      String whole = constants.freshName(name + ".whole");
      nodes.add(zeros.build());
      nodes.add(node("Where", whole, pattern, name, zeros.getOutput(0)).build());
      rebuilt.put(name, whole);
    }
    nodes.addAll(Graphs.reading(graph, rebuilt).getNodeList());
    return graph.toBuilder().clearNode().addAllNode(nodes).build();
  }

  private static boolean hasPattern(Constant mask) {
    double value = Conventions.soleValue(mask.values());
    return mask.values().dtype() == DType.REAL
        && mask.origin() != Constants.Origin.CONFIDENTIAL
        && value <= MaskRoles.MASKED
        && Conventions.isRound(value, mask.type())
        && Conventions.elements(mask.values()).anyMatch(each -> each == 0)
        && !Conventions.isTriangle(Tensor.of(mask.values()).eq(0).plain());
  }

  private static NodeProto.Builder node(String operator, String output, String... inputs) {
    return NodeProto.newBuilder()
        .setOpType(operator)
        .addAllInput(List.of(inputs))
        .addOutput(output);
  }
}
