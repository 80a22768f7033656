package io.crypten4j.nn.onnx.internal.adapters;

import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.ValueTypes;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A node of the main graph that multiplies data by a constant matrix of reals. */
public record WeightProduct(NodeProto node, String weight, int inputs, int outputs, int typeCode) {
  private record Matrix(String name, int rows, int columns) {
    Matrix transposed() {
      return new Matrix(name, columns, rows);
    }
  }

  public static List<WeightProduct> of(GraphProto graph) {
    Map<String, Matrix> matrices = new HashMap<>();
    for (TensorProto tensor : graph.getInitializerList()) {
      if (tensor.getDimsCount() == 2) {
        matrices.put(
            tensor.getName(),
            new Matrix(tensor.getName(), (int) tensor.getDims(0), (int) tensor.getDims(1)));
      }
    }
    ValueTypes types = ValueTypes.of(graph);
    List<WeightProduct> products = new ArrayList<>();
    for (NodeProto node : graph.getNodeList()) {
      Matrix first = node.getInputCount() > 0 ? matrices.get(node.getInput(0)) : null;
      Matrix second = node.getInputCount() > 1 ? matrices.get(node.getInput(1)) : null;
      ElementType type =
          types.ofOutput(node, 0).filter(found -> found.dtype == DType.REAL).orElse(null);
      switch (node.getOpType()) {
        case "Cast", "DequantizeLinear", "Identity", "Transpose" -> {
          if (first != null && node.getOutputCount() == 1) {
            matrices.put(node.getOutput(0), swapsAxes(node) ? first.transposed() : first);
          }
        }
        case "Gemm", "MatMul" -> {
          if (first == null && second != null && type != null && !isSet(node, "transA")) {
            Matrix matrix = isSet(node, "transB") ? second.transposed() : second;
            products.add(
                new WeightProduct(node, matrix.name(), matrix.rows(), matrix.columns(), type.code));
          }
        }
        default -> {}
      }
    }
    return products;
  }

  private static boolean swapsAxes(NodeProto node) {
    return node.getOpType().equals("Transpose")
        && !Arrays.equals(Attributes.integers(node, "perm"), new long[] {0, 1});
  }

  private static boolean isSet(NodeProto node, String flag) {
    return Attributes.integer(node, flag, 0) != 0;
  }
}
