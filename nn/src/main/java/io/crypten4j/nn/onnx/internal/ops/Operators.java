package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.nn.onnx.internal.call.Operator;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ops.attention.AttentionOperator;
import io.crypten4j.nn.onnx.internal.ops.attention.LinearRecurrences;
import io.crypten4j.nn.onnx.internal.ops.attention.Rotations;
import io.crypten4j.nn.onnx.internal.ops.control.ControlFlow;
import io.crypten4j.nn.onnx.internal.ops.control.Scanning;
import io.crypten4j.nn.onnx.internal.ops.control.Sequences;
import io.crypten4j.nn.onnx.internal.ops.math.Bitwise;
import io.crypten4j.nn.onnx.internal.ops.math.Trigonometry;
import io.crypten4j.nn.onnx.internal.ops.quantized.IntegerProducts;
import io.crypten4j.nn.onnx.internal.ops.quantized.LinearQuantization;
import io.crypten4j.nn.onnx.internal.ops.quantized.PackedWeights;
import io.crypten4j.nn.onnx.internal.ops.quantized.QLinearOperators;
import io.crypten4j.nn.onnx.internal.ops.spatial.ConvOperators;
import io.crypten4j.nn.onnx.internal.ops.spatial.Pooling;
import io.crypten4j.nn.onnx.internal.ops.spatial.Resizing;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.Optional;
import java.util.Set;

/** The standard's operators, and ONNX Runtime's quantised ones, by name. */
public final class Operators {
  private static final OperatorTable TABLE = new OperatorTable();

  /** These are in ONNX Runtime's domain alone. */
  private static final Set<String> RUNTIME =
      Set.of(
          "DynamicQuantizeLSTM",
          "DynamicQuantizeMatMul",
          "MatMulIntegerToFloat",
          "MatMulNBits",
          "QGemm",
          "QLinearAdd",
          "QLinearAveragePool",
          "QLinearConcat",
          "QLinearGlobalAveragePool",
          "QLinearLeakyRelu",
          "QLinearMul",
          "QLinearSigmoid",
          "QLinearSoftmax",
          "QLinearWhere");

  /** These mean the same in both domains, which others of one name do not. */
  private static final Set<String> IN_BOTH =
      Set.of("DequantizeLinear", "QLinearConv", "QuantizeLinear");

  static {
    Elementwise.addTo(TABLE);
    Activations.addTo(TABLE);
    Conversions.addTo(TABLE);
    Generators.addTo(TABLE);
    Reshaping.addTo(TABLE);
    Slicing.addTo(TABLE);
    Indexing.addTo(TABLE);
    Matrices.addTo(TABLE);
    ConvOperators.addTo(TABLE);
    Pooling.addTo(TABLE);
    Resizing.addTo(TABLE);
    Norms.addTo(TABLE);
    Reductions.addTo(TABLE);
    Ranking.addTo(TABLE);
    Recurrent.addTo(TABLE);
    TrainingOperators.addTo(TABLE);
    ControlFlow.addTo(TABLE);
    Scanning.addTo(TABLE);
    Sequences.addTo(TABLE);
    Trigonometry.addTo(TABLE);
    Bitwise.addTo(TABLE);
    AttentionOperator.addTo(TABLE);
    Rotations.addTo(TABLE);
    CacheWrites.addTo(TABLE);
    LinearRecurrences.addTo(TABLE);
    LinearQuantization.addTo(TABLE);
    IntegerProducts.addTo(TABLE);
    QLinearOperators.addTo(TABLE);
    PackedWeights.addTo(TABLE);
    MlOperators.addTo(TABLE);
  }

  private Operators() {}

  public static Optional<Operator> find(String name) {
    return TABLE.find(name);
  }

  public static boolean supports(NodeProto node) {
    String name = node.getOpType();
    if (node.getDomain().equals(Graphs.RUNTIME_DOMAIN)) {
      return RUNTIME.contains(name) || IN_BOTH.contains(name);
    }
    return Graphs.isStandard(node.getDomain())
        && !RUNTIME.contains(name)
        && (name.equals("Constant") || find(name).isPresent());
  }
}
