package io.crypten4j.nn.onnx.internal.graph;

import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;

/** Which inputs of the quantised operators are scales. */
public final class ScaleInputs {
  private ScaleInputs() {}

  public static boolean isScale(NodeProto node, int position) {
    return switch (node.getOpType()) {
      case "DequantizeLinear", "QuantizeLinear" -> position == 1;
      case "QLinearAveragePool",
          "QLinearGlobalAveragePool",
          "QLinearLeakyRelu",
          "QLinearSigmoid",
          "QLinearSoftmax" ->
          position == 1 || position == 3;
      case "QLinearAdd", "QLinearConv", "QLinearMatMul", "QLinearMul" ->
          position == 1 || position == 4 || position == 6;
      case "QGemm" -> position % 3 == 1;
      case "QLinearConcat" -> position % 3 == 0;
      case "QLinearWhere" -> position == 2 || position == 5 || position == 7;
      case "DynamicQuantizeMatMul", "MatMulNBits" -> position == 2;
      case "MatMulIntegerToFloat" -> position == 2 || position == 3;
      case "DynamicQuantizeLSTM" -> position == 8 || position == 10;
      default -> false;
    };
  }

  /**
   * The names of a graph's scales, with those that it multiplies by a dynamic one. No optimiser
   * should change them.
   */
  public static Set<String> in(GraphProto graph) {
    Set<String> scales = new HashSet<>();
    Set<String> dynamic = new HashSet<>();
    Graphs.allNodes(graph)
        .forEach(
            node -> {
              IntStream.range(0, node.getInputCount())
                  .filter(position -> isScale(node, position))
                  .forEach(position -> scales.add(node.getInput(position)));
              if (node.getOpType().equals("DynamicQuantizeLinear") && node.getOutputCount() > 1) {
                dynamic.add(node.getOutput(1));
              } else if (node.getOpType().equals("Mul")
                  && node.getInputList().stream().anyMatch(dynamic::contains)) {
                scales.addAll(node.getInputList());
              }
            });
    return scales;
  }
}
