package io.crypten4j.nn.onnx.internal.run;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Narrowing;
import io.crypten4j.nn.onnx.internal.graph.ValueTypes;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Knows which operators can leave their element type, and brings only their results back. */
final class TypedResults {
  /** These give elements of their inputs, or of a subgraph's results, as they are. */
  private static final Set<String> MOVES =
      Set.of(
          "Concat",
          "ConstantOfShape",
          "DepthToSpace",
          "Expand",
          "Flatten",
          "Gather",
          "GatherElements",
          "GatherND",
          "Identity",
          "If",
          "Loop",
          "Reshape",
          "Slice",
          "SpaceToDepth",
          "Split",
          "Squeeze",
          "Tile",
          "Transpose",
          "Unsqueeze",
          "Where",
          "ConcatFromSequence",
          "Scan",
          "SequenceAt",
          "SequenceConstruct",
          "SequenceEmpty",
          "SequenceErase",
          "SequenceInsert",
          "SequenceMap",
          "SplitToSequence",
          "TensorScatter");

  private TypedResults() {}

  static List<Tensor> of(NodeProto node, ValueTypes types, Call call, List<Tensor> results) {
    if (MOVES.contains(node.getOpType())) {
      return results;
    }
    return IntStream.range(0, results.size())
        .mapToObj(
            i ->
                types
                    .ofOutput(node, i)
                    .filter(type -> type.isNarrow() && type.dtype == results.get(i).dtype())
                    .map(
                        type ->
                            type.dtype == DType.INT
                                ? integers(node, types, call, type, results.get(i))
                                : Narrowing.to(type, results.get(i)))
                    .orElse(results.get(i)))
        .toList();
  }

  /** Wrapping a secret costs rounds, so each operator gets the least that it needs. */
  private static Tensor integers(
      NodeProto node, ValueTypes types, Call call, ElementType type, Tensor y) {
    boolean signed = type.least() < 0;
    return switch (node.getOpType()) {
      case "Add" -> Narrowing.wrapOnce(type, y, signed, true);
      case "Sub" -> Narrowing.wrapOnce(type, y, true, signed);
      case "Neg" -> Narrowing.wrapOnce(type, y, !signed, signed);
      case "Abs" -> Narrowing.wrapOnce(type, y, false, signed);
      case "Div" -> Narrowing.wrapOnce(type, y, false, signed && mayBeMinusOne(call.input(1)));
      case "BitCast", "Cast", "CastLike" ->
          cast(types.ofInput(node, 0).orElse(ElementType.INT64), type, y);
      case "ScatterElements", "ScatterND" ->
          Set.of("add", "mul").contains(call.text("reduction", "none")) ? Narrowing.to(type, y) : y;
      case "CumProd",
          "CumSum",
          "Einsum",
          "Gemm",
          "MatMul",
          "Mul",
          "PRelu",
          "Pow",
          "ReduceL1",
          "ReduceL2",
          "ReduceProd",
          "ReduceSum",
          "ReduceSumSquare",
          "Shrink",
          "Sum" ->
          Narrowing.to(type, y);
      default -> y;
    };
  }

  private static boolean mayBeMinusOne(Tensor divisor) {
    return divisor.isSecret() || LongStream.of(divisor.plain().toLongs()).anyMatch(b -> b == -1);
  }

  private static Tensor cast(ElementType from, ElementType to, Tensor y) {
    // Runtimes reach the narrower types through int32, and disagree on a real that is beyond it.
    if (from.dtype == DType.BOOL
        || (from.dtype == DType.REAL && to == ElementType.INT32 && y.isSecret())) {
      return y;
    }
    if (from.dtype == DType.REAL || from.bits > to.bits) {
      return Narrowing.to(to, y);
    }
    return Narrowing.wrapOnce(
        to, y, from.least() < to.least(), from.least() + from.span() > to.least() + to.span());
  }
}
