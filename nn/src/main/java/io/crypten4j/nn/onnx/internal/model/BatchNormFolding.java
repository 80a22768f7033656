package io.crypten4j.nn.onnx.internal.model;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.Constants;
import io.crypten4j.nn.onnx.internal.graph.Constants.Constant;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Folds each batch norm's statistics away, at the owner and in doubles: into the convolution before
 * it where there is one, and otherwise into its own weight and bias. That saves their cost under
 * MPC, and keeps the digits of variances that fixed point cannot hold.
 */
final class BatchNormFolding {
  private BatchNormFolding() {}

  static GraphProto apply(GraphProto graph, Constants constants) {
    Map<String, Integer> uses = Graphs.uses(graph);
    Map<String, Integer> producers = new HashMap<>();
    Map<String, String> aliases = new HashMap<>();
    Function<String, Optional<Constant>> find =
        name -> constants.find(aliases.getOrDefault(name, name));
    GraphProto.Builder folded = graph.toBuilder().clearNode();
    for (NodeProto node : graph.getNodeList()) {
      if (node.getOpType().equals("Identity")
          && node.getInputCount() == 1
          && node.getOutputCount() == 1) {
        aliases.put(node.getOutput(0), aliases.getOrDefault(node.getInput(0), node.getInput(0)));
      }
      List<Constant> given =
          node.getInputList().stream().skip(1).flatMap(name -> find.apply(name).stream()).toList();
      if (!isFoldable(node, given)) {
        node.getOutputList().forEach(name -> producers.put(name, folded.getNodeCount()));
        folded.addNode(node);
        continue;
      }
      double epsilon = Attributes.real(node, "epsilon", 1e-5f);
      Tensor gain = tensor(given.get(0)).mul(tensor(given.get(3)).add(epsilon).rsqrt());
      Tensor shift = tensor(given.get(1)).sub(tensor(given.get(2)).mul(gain));
      Integer before = producers.get(node.getInput(0));
      boolean alone = before != null && uses.getOrDefault(node.getInput(0), 0) == 1;
      if (!(before != null
          && alone
          && foldInto(folded.getNodeBuilder(before), node, gain, shift, find, constants))) {
        int type = given.get(0).typeCode();
        folded.addNode(
            node.toBuilder()
                .setInput(1, constants.add(node.getInput(1), gain, type))
                .setInput(2, constants.add(node.getInput(2), shift, type))
                .setInput(
                    3, constants.addPublic(node.getInput(3), Tensor.zeros(gain.numel()), type))
                .setInput(
                    4,
                    constants.addPublic(
                        node.getInput(4), Tensor.ones(gain.numel()).sub(epsilon), type)));
      }
    }
    return folded.build();
  }

  private static boolean isFoldable(NodeProto node, List<Constant> given) {
    return node.getOpType().equals("BatchNormalization")
        && node.getInputCount() == 5
        && node.getOutputCount() == 1
        && Attributes.integer(node, "training_mode", 0) == 0
        && given.size() == 4
        && given.stream()
            .allMatch(
                each ->
                    each.values().shape().equals(Shape.of(given.get(0).values().shape().numel())));
  }

  private static boolean foldInto(
      NodeProto.Builder conv,
      NodeProto norm,
      Tensor gain,
      Tensor shift,
      Function<String, Optional<Constant>> find,
      Constants constants) {
    if (!conv.getOpType().equals("Conv") || conv.getInputCount() < 2) {
      return false;
    }
    Constant weight = find.apply(conv.getInput(1)).orElse(null);
    boolean hasBias = conv.getInputCount() > 2 && !conv.getInput(2).isEmpty();
    Tensor bias =
        hasBias
            ? find.apply(conv.getInput(2)).map(BatchNormFolding::tensor).orElse(null)
            : Tensor.zeros(gain.numel());
    if (weight == null
        || bias == null
        || weight.values().shape().rank() < 3
        || weight.values().shape().size(0) != gain.numel()
        || !bias.shape().equals(gain.shape())) {
      return false;
    }
    Shape shape = weight.values().shape();
    Shape rows = Shape.of(gain.numel(), shape.numel(1, shape.rank()));
    Tensor scaled = tensor(weight).reshape(rows).mul(gain.unsqueeze(1)).reshape(shape);
    List<String> inputs =
        List.of(
            conv.getInput(0),
            constants.add(conv.getInput(1), scaled, weight.typeCode()),
            constants.add(norm.getInput(2), bias.mul(gain).add(shift), weight.typeCode()));
    conv.clearInput().addAllInput(inputs).setOutput(0, norm.getOutput(0));
    return true;
  }

  private static Tensor tensor(Constant constant) {
    return Tensor.of(constant.values());
  }
}
