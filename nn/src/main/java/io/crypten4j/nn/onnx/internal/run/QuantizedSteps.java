package io.crypten4j.nn.onnx.internal.run;

import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.ops.quantized.LinearQuantization;
import io.crypten4j.nn.onnx.internal.ops.quantized.Scales;
import io.crypten4j.nn.onnx.internal.run.Program.Instruction;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Recognises the groups of nodes that quantisers write. A match replaces its last node only. */
record QuantizedSteps(NodeSearch graph) {
  private static final int REALS = 3;

  /** Integers pass no gradient, so the reals that they came from become one more input. */
  Optional<Instruction> roundTrip(NodeProto node) {
    return Optional.ofNullable(graph.input(node, 0, "QuantizeLinear"))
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
  Optional<Instruction> scaledSums(NodeProto node) {
    NodeProto cast = graph.input(node, 0, "Cast");
    NodeProto sums = graph.input(cast, 0, "ConvInteger", "MatMulInteger");
    NodeProto scales = graph.input(node, 1, "Mul");
    if (cast == null
        || sums == null
        || scales == null
        || Attributes.integer(cast, "to", 0) != ElementType.FLOAT.code
        || scales.getInputCount() != 2) {
      return Optional.empty();
    }
    return Optional.of(
        new Instruction(
            node.toBuilder()
                .clearInput()
                .addInput(sums.getOutput(0))
                .addAllInput(scales.getInputList())
                .build(),
            call ->
                List.of(
                    Scales.times(call.input(0), Scales.product(call.input(1), call.input(2))))));
  }
}
