package io.crypten4j.nn.onnx.internal.ml.trace;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The standard's moves on traced tables. A result is null unless each row stays as one. */
public final class TracedMoves {
  private TracedMoves() {}

  /** The operands after the first are constants, but for a Concat's. */
  public static @Nullable TracedTable apply(NodeProto node, List<TracedTable> operands) {
    TracedTable x = operands.get(0);
    int rank = x.shape().rank();
    if (node.getOpType().equals("Concat")) {
      int axis = axis(node, rank, 0);
      boolean fits =
          operands.stream().allMatch(part -> !part.isConstant() && part.type() == x.type())
              && operands.stream().mapToLong(part -> part.columns().size()).sum()
                  <= TracedTable.MAX_WIDTH;
      return axis > 0 && fits ? TracedTable.joined(axis, operands) : null;
    }
    if (x.isConstant() || !operands.stream().skip(1).allMatch(TracedTable::isConstant)) {
      return null;
    }
    List<long[]> settings =
        operands.stream().skip(1).map(setting -> setting.values().toLongs()).toList();
    return switch (node.getOpType() + "/" + settings.size()) {
      case "Identity/0" -> x;
      case "Flatten/0" ->
          axis(node, rank + 1, 1) == 1 && rank > 1
              ? x.moved(places -> places.reshape(1, -1))
              : null;
      case "Reshape/1" -> reshaped(x, settings.get(0));
      case "Gather/1" -> taken(x, Tensor.of(operands.get(1).values()), axis(node, rank, 0));
      case "Slice/3" -> sliced(x, settings);
      case "Squeeze/0", "Squeeze/1", "Unsqueeze/0", "Unsqueeze/1" ->
          squeezed(
              x,
              node.getOpType().equals("Squeeze"),
              settings.isEmpty() ? axes(node) : settings.get(0));
      default -> null;
    };
  }

  public static @Nullable TracedTable taken(TracedTable x, Tensor index, int axis) {
    long width = (long) x.columns().size() / x.shape().size(axis) * index.numel();
    return axis > 0 && width > 0 && width <= TracedTable.MAX_WIDTH
        ? x.moved(places -> places.take(index, axis))
        : null;
  }

  private static int axis(NodeProto node, int rank, long otherwise) {
    return NodeArguments.axis(Attributes.integer(node, "axis", otherwise), rank);
  }

  private static long[] axes(NodeProto node) {
    return Attributes.integers(node, "axes");
  }

  private static @Nullable TracedTable reshaped(TracedTable x, long[] sizes) {
    if (sizes.length == 0
        || sizes[0] > 0
        || LongStream.of(sizes).skip(1).anyMatch(size -> size == 0)) {
      return null;
    }
    double rest = LongStream.of(sizes).skip(1).asDoubleStream().reduce(1, (a, b) -> a * b);
    if (sizes[0] != 0 && rest != x.columns().size()) {
      return null;
    }
    int[] shape = NodeArguments.ints(sizes);
    shape[0] = 1;
    return x.moved(places -> places.reshape(shape));
  }

  private static @Nullable TracedTable sliced(TracedTable x, List<long[]> settings) {
    if (settings.stream().anyMatch(setting -> setting.length != 1)) {
      return null;
    }
    int axis = NodeArguments.axis(settings.get(2)[0], x.shape().rank());
    long size = x.shape().size(axis);
    LongUnaryOperator inside = at -> Math.max(0, Math.min(size, at < 0 ? at + size : at));
    LongStream range =
        LongStream.range(
            inside.applyAsLong(settings.get(0)[0]), inside.applyAsLong(settings.get(1)[0]));
    return taken(x, Tensor.ofLongs(range.toArray()), axis);
  }

  private static @Nullable TracedTable squeezed(TracedTable x, boolean removes, long[] axes) {
    int axis =
        axes.length == 1 ? NodeArguments.axis(axes[0], x.shape().rank() + (removes ? 0 : 1)) : 0;
    if (axis == 0 || (removes && x.shape().size(axis) != 1)) {
      return null;
    }
    return x.moved(places -> removes ? places.squeeze(axis) : places.unsqueeze(axis));
  }
}
