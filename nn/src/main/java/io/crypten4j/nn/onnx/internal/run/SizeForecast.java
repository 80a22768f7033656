package io.crypten4j.nn.onnx.internal.run;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.resources.SizeLimit;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows shapes through a graph before it runs, as far as that is easy. A tensor that doubles at
 * each node would otherwise fill the heap on its way to the limit.
 */
final class SizeForecast {
  private static final Set<String> SAME_SHAPE =
      Set.of(
          "Abs",
          "Cast",
          "CastLike",
          "Ceil",
          "Clip",
          "Cos",
          "Dropout",
          "Elu",
          "Erf",
          "Exp",
          "Floor",
          "Gelu",
          "Identity",
          "LeakyRelu",
          "Log",
          "LogSoftmax",
          "Neg",
          "Not",
          "Reciprocal",
          "Relu",
          "Round",
          "Sigmoid",
          "Sign",
          "Sin",
          "Softmax",
          "Softplus",
          "Sqrt",
          "Tanh",
          "Acos",
          "Acosh",
          "Asin",
          "Asinh",
          "Atan",
          "Atanh",
          "BitwiseNot",
          "Cosh",
          "DequantizeLinear",
          "QuantizeLinear",
          "RotaryEmbedding",
          "Sinh",
          "Swish",
          "Tan");

  private static final Set<String> BROADCASTS =
      Set.of(
          "Add",
          "BitwiseAnd",
          "BitwiseOr",
          "BitwiseXor",
          "Div",
          "Max",
          "Mean",
          "Min",
          "Mod",
          "Mul",
          "Pow",
          "Sub",
          "Sum",
          "Where");

  private final Map<String, Tensor> given;
  private final Map<String, long[]> shapes = new HashMap<>();

  SizeForecast(Map<String, Tensor> given) {
    this.given = given;
  }

  /** Takes the nodes in order. One that is malformed is left to say so when it runs. */
  void add(NodeProto node) {
    long[] shape = node.getInputCount() == 0 || node.getOutputCount() == 0 ? null : result(node);
    if (shape != null && LongStream.of(shape).allMatch(size -> size >= 0)) {
      SizeLimit.check(shape);
      shapes.put(node.getOutput(0), shape);
    }
  }

  private long @Nullable [] result(NodeProto node) {
    long[] x = shape(node.getInput(0));
    if (x == null || SAME_SHAPE.contains(node.getOpType())) {
      return x;
    }
    if (BROADCASTS.contains(node.getOpType()) && node.getAttributeCount() == 0) {
      long[] all = x;
      for (String input : node.getInputList()) {
        all = broadcast(all, shape(input));
      }
      return all;
    }
    return switch (node.getOpType()) {
      case "Concat" -> joined(node, x);
      case "Expand" -> broadcast(x, setting(node));
      case "Pad" -> {
        long[] pads = node.getInputCount() < 4 ? setting(node) : null;
        yield pads == null || pads.length != 2 * x.length
            ? null
            : each(x.length, d -> x[d] + pads[d] + pads[x.length + d]);
      }
      case "Tile" -> {
        long[] repeats = setting(node);
        yield repeats == null || repeats.length != x.length
            ? null
            : each(x.length, d -> x[d] * repeats[d]);
      }
      default -> null;
    };
  }

  private long @Nullable [] joined(NodeProto node, long[] first) {
    long axis = Attributes.integer(node, "axis", Long.MAX_VALUE);
    if (axis < -first.length || axis >= first.length) {
      return null;
    }
    int dim = Math.floorMod(axis, first.length);
    long[] all = first.clone();
    all[dim] = 0;
    for (String input : node.getInputList()) {
      long[] part = shape(input);
      if (part == null || part.length != first.length) {
        return null;
      }
      all[dim] += part[dim];
    }
    return all;
  }

  private static long @Nullable [] broadcast(long @Nullable [] a, long @Nullable [] b) {
    if (a == null || b == null) {
      return null;
    }
    int rank = Math.max(a.length, b.length);
    return each(
        rank,
        d -> {
          long left = d < rank - a.length ? 1 : a[d - rank + a.length];
          long right = d < rank - b.length ? 1 : b[d - rank + b.length];
          return left == 1 ? right : right == 1 || right == left ? left : -1;
        });
  }

  private static long[] each(int rank, IntToLongFunction size) {
    return IntStream.range(0, rank).mapToLong(size).toArray();
  }

  private long @Nullable [] shape(String name) {
    Tensor tensor = given.get(name);
    return tensor == null ? shapes.get(name) : each(tensor.dim(), tensor::size);
  }

  /** The node's second input, if its values are known already. */
  private long @Nullable [] setting(NodeProto node) {
    Tensor tensor = node.getInputCount() > 1 ? given.get(node.getInput(1)) : null;
    return tensor == null || tensor.isSecret() || tensor.numel() > 2 * Tensors.MAX_RANK
        ? null
        : tensor.plain().toLongs();
  }
}
