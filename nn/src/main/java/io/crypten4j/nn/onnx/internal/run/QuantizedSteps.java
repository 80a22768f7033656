package io.crypten4j.nn.onnx.internal.run;

import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.ops.quantized.LinearQuantization;
import io.crypten4j.nn.onnx.internal.ops.quantized.Scales;
import io.crypten4j.nn.onnx.internal.run.Program.Instruction;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Recognises the groups of nodes that quantisers write. A match replaces its last node only. */
final class QuantizedSteps {
  private static final int REALS = 3;

  private final Map<String, NodeProto> producers = new HashMap<>();

  QuantizedSteps(GraphProto graph) {
    for (NodeProto node : graph.getNodeList()) {
      if (node.getOutputCount() == 1 && !node.getOutput(0).isEmpty()) {
        producers.put(node.getOutput(0), node);
      }
    }
  }

  Optional<Instruction> endingAt(NodeProto node) {
    return switch (node.getOpType()) {
      case "DequantizeLinear" -> roundTrip(node);
      case "Mul" -> scaledSums(node);
      default -> Optional.empty();
    };
  }

  /** Integers pass no gradient, so the reals that they came from become one more input. */
  private Optional<Instruction> roundTrip(NodeProto node) {
    return producer(node, 0, "QuantizeLinear")
        .filter(quantize -> !Graphs.input(quantize, 0).isEmpty())
        .map(
            quantize -> {
              NodeProto.Builder wider = node.toBuilder().clearInput();
              IntStream.range(0, REALS)
                  .forEach(position -> wider.addInput(Graphs.input(node, position)));
              return new Instruction(
                  wider.addInput(quantize.getInput(0)).build(),
                  call -> List.of(LinearQuantization.straightThrough(call, call.input(REALS))));
            });
  }

  /** Integer sums times the product of two scales, which as reals would cost more. */
  private Optional<Instruction> scaledSums(NodeProto node) {
    Optional<NodeProto> sums =
        producer(node, 0, "Cast")
            .filter(
                cast ->
                    Graphs.attribute(cast, "to")
                        .filter(to -> to.getI() == ElementType.FLOAT.code)
                        .isPresent())
            .flatMap(cast -> producer(cast, 0, "ConvInteger", "MatMulInteger"));
    Optional<NodeProto> scales =
        producer(node, 1, "Mul").filter(product -> product.getInputCount() == 2);
    if (sums.isEmpty() || scales.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Instruction(
            node.toBuilder()
                .clearInput()
                .addInput(sums.get().getOutput(0))
                .addAllInput(scales.get().getInputList())
                .build(),
            call ->
                List.of(
                    Scales.times(call.input(0), Scales.product(call.input(1), call.input(2))))));
  }

  private Optional<NodeProto> producer(NodeProto node, int position, String... operators) {
    return Optional.ofNullable(producers.get(Graphs.input(node, position)))
        .filter(found -> List.of(operators).contains(found.getOpType()));
  }
}
