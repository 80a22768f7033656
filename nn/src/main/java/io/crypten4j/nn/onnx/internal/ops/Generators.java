package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Narrowing;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** Tensors that are made from shapes and settings. */
final class Generators {
  private Generators() {}

  static void addTo(OperatorTable table) {
    table.add("Shape", Generators::shape);
    table.addUnary("Size", x -> Tensor.ofLongs(x.numel()).reshape());
    table.add("ConstantOfShape", Generators::constant, 0);
    table.add("Range", Generators::range, 0, 1, 2);
    table.add("EyeLike", Generators::eye);
  }

  private static Tensor shape(Call call) {
    Tensor sizes = Tensor.ofLongs(NodeArguments.sizes(call.input(0)));
    return Slicing.slice(
        sizes, 0, call.integer("start", 0), call.integer("end", Long.MAX_VALUE), 1);
  }

  /** Loading has turned any other fill into the expansion of a constant. */
  private static Tensor constant(Call call) {
    return Tensor.scalar(0).expand(NodeArguments.shape(call.setting(0).toLongs()));
  }

  private static Tensor range(Call call) {
    double step = call.setting(2).item();
    double start = call.setting(0).item();
    Optional<ElementType> real =
        call.resultType()
            .filter(type -> type.dtype == DType.REAL)
            .map(
                type ->
                    type.bits < Float.SIZE
                        ? ElementType.of(call.integer("stash_type", ElementType.FLOAT.code))
                        : type);
    double distance = call.setting(1).item() - start;
    double count = Math.ceil(real.map(type -> type.rounded(distance)).orElse(distance) / step);
    if (!Double.isFinite(count)) {
      throw new IllegalArgumentException("its step is zero, or a bound is not finite");
    }
    int length = NodeArguments.shape((long) Math.max(0, count)).numel();
    Tensor exact = Tensor.arange(length).mul(call.input(2).reshape()).add(call.input(0).reshape());
    if (real.isEmpty() || exact.dtype() != DType.REAL) {
      return exact;
    }
    // Runtimes add the step over and over, and round each sum.
    return Narrowing.withGradientOf(
        exact,
        DoubleStream.iterate(start, at -> real.get().rounded(at + step)).limit(length).toArray());
  }

  private static Tensor eye(Call call) {
    Tensor x = call.input(0);
    NodeArguments.requireRank(x, 2, 2);
    Tensor diagonals = Tensor.arange(x.size(1)).sub(Tensor.arange(x.size(0)).unsqueeze(1));
    return diagonals
        .eq(Tensor.ofLongs(call.integer("k", 0)))
        .to(call.has("dtype") ? ElementType.of(call.integer("dtype")).dtype : x.dtype());
  }
}
