package io.crypten4j.nn.onnx.internal.ops.spatial;

import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.Ranked;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Pools over one to three spatial dimensions, and global ones over any number. */
public final class Pooling {
  private Pooling() {}

  public static void addTo(OperatorTable table) {
    table.addMultiple("MaxPool", Pooling::max);
    table.add("AveragePool", Pooling::average);
    table.addUnary("GlobalAveragePool", x -> global(x, channels -> channels.mean(2)));
    table.addUnary("GlobalMaxPool", x -> global(x, channels -> channels.max(2).values()));
  }

  private static Tensor global(Tensor x, UnaryOperator<Tensor> pool) {
    return NodeArguments.alignedAt(pool.apply(x.flatten(2)), 0, x.dim());
  }

  private static Sliding sliding(Call call) {
    return new Sliding(call, NodeArguments.ints(call.integers("kernel_shape")))
        .padFor(call.input(0));
  }

  private static PoolOptions options(Call call, Sliding sliding) {
    return PoolOptions.kernel(sliding.kernel)
        .withStride(sliding.strides)
        .withDilation(sliding.dilations)
        .withPadding(sliding.before, sliding.after)
        .withCeilMode(
            sliding.autoPad.equals("NOTSET") && NodeArguments.flag(call, "ceil_mode", false))
        .withCountIncludePad(NodeArguments.flag(call, "count_include_pad", false));
  }

  private static Tensor average(Call call) {
    Tensor x = call.input(0);
    PoolOptions options = options(call, sliding(call));
    return switch (x.dim()) {
      case 3 -> x.avgPool1d(options);
      case 4 -> x.avgPool2d(options);
      default -> x.avgPool3d(options);
    };
  }

  private static List<Tensor> max(Call call) {
    Tensor x = call.input(0);
    Sliding sliding = sliding(call);
    PoolOptions options = options(call, sliding);
    if (!call.wantsOutput(1)) {
      return List.of(max(x, options));
    }
    Tensor positions = Tensor.arange(x.numel()).reshape(x.shape());
    Tensor windows = windows(positions, sliding, max(positions, options).shape());
    Ranked largest = x.take(windows).max(-1);
    if (NodeArguments.flag(call, "storage_order", false)) {
      int[] reversed = IntStream.range(0, x.dim()).map(d -> d < 2 ? d : x.dim() + 1 - d).toArray();
      windows =
          positions.reshape(positions.permute(reversed).shape()).permute(reversed).take(windows);
    }
    return List.of(
        largest.values(), windows.gather(-1, largest.indices().unsqueeze(-1)).squeeze(-1));
  }

  private static Tensor max(Tensor x, PoolOptions options) {
    return switch (x.dim()) {
      case 3 -> x.maxPool1d(options);
      case 4 -> x.maxPool2d(options);
      default -> x.maxPool3d(options);
    };
  }

  /** Each window's elements along a new last dimension. Padding repeats the first of them. */
  private static Tensor windows(Tensor x, Sliding sliding, Shape pooled) {
    Tensor result = x;
    for (int d = 0; d < sliding.dims; d++) {
      Tensor starts =
          Tensor.arange(pooled.size(d + 2)).mul(sliding.strides[d]).sub(sliding.before[d]);
      Tensor taps =
          starts.unsqueeze(1).add(Tensor.arange(sliding.kernel[d]).mul(sliding.dilations[d]));
      Tensor inside = taps.ge(0).logicalAnd(taps.lt(x.size(d + 2)));
      Tensor first = taps.gather(1, inside.argmax(1, true));
      result = result.take(taps.where(inside, first), d + 2).movedim(d + 3, -1);
    }
    return result.flatten(x.dim());
  }
}
