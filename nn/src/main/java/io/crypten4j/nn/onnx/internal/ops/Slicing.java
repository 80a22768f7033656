package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.PadMode;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.List;
import java.util.stream.LongStream;

/** Cutting, joining and padding at public positions. */
final class Slicing {
  private Slicing() {}

  static void addTo(OperatorTable table) {
    table.add("Concat", call -> Tensor.cat(Math.toIntExact(call.integer("axis")), call.inputs()));
    table.add("Slice", Slicing::slice, 1, 2, 3, 4);
    table.addMultiple("Split", Slicing::split, 1);
    table.add("Pad", Slicing::pad, 1, 3);
    table.add("Trilu", Slicing::triangle, 1);
  }

  private static Tensor slice(Call call) {
    Tensor x = call.input(0);
    long[] starts = NodeArguments.list(call, 1, "starts");
    long[] ends = NodeArguments.list(call, 2, "ends");
    int count = starts.length;
    int[] axes =
        NodeArguments.axes(
            NodeArguments.list(call, 3, "axes", LongStream.range(0, count).toArray()), x.dim());
    long[] steps =
        NodeArguments.list(call, 4, "steps", LongStream.range(0, count).map(i -> 1).toArray());
    NodeArguments.requireLength("ends", ends.length, count);
    NodeArguments.requireLength("axes", axes.length, count);
    NodeArguments.requireLength("steps", steps.length, count);
    for (int i = 0; i < count; i++) {
      x = slice(x, axes[i], starts[i], ends[i], steps[i]);
    }
    return x;
  }

  /** Python's slice, but a backward one that starts before the front takes the first element. */
  static Tensor slice(Tensor x, int axis, long start, long end, long step) {
    int size = x.size(axis);
    return x.slice(axis, within(start, size), within(end, size + 1), within(step, size + 1));
  }

  private static int within(long value, int limit) {
    return (int) Math.max(-limit, Math.min(limit, value));
  }

  private static List<Tensor> split(Call call) {
    Tensor x = call.input(0);
    int axis = NodeArguments.axis(call, x.dim(), 0);
    long[] sizes = NodeArguments.list(call, 1, "split");
    int parts = call.outputCount();
    if (sizes.length == 0) {
      NodeArguments.requireLength("list of outputs", parts, call.integer("num_outputs", parts));
      long total = x.size(axis);
      long each = (total + parts - 1) / parts;
      sizes =
          LongStream.range(0, parts)
              .map(i -> Math.max(0, Math.min(each, total - i * each)))
              .toArray();
    }
    NodeArguments.requireLength("split", sizes.length, parts);
    return x.split(NodeArguments.ints(sizes), axis);
  }

  private static Tensor pad(Call call) {
    Tensor x = call.input(0);
    int[] pads = NodeArguments.ints(NodeArguments.list(call, 1, "pads"));
    int[] axes =
        NodeArguments.axes(
            NodeArguments.list(call, 3, "axes", LongStream.range(0, x.dim()).toArray()), x.dim());
    NodeArguments.requireLength("pads", pads.length, 2L * axes.length);
    int[] amounts = new int[2 * x.dim()];
    for (int i = 0; i < axes.length; i++) {
      int pair = 2 * (x.dim() - 1 - axes[i]);
      amounts[pair] = pads[i];
      amounts[pair + 1] = pads[axes.length + i];
    }
    return switch (NodeArguments.choice(call, "mode", "constant", "reflect", "edge", "wrap")) {
      case "reflect" -> x.pad(amounts, PadMode.REFLECT);
      case "edge" -> x.pad(amounts, PadMode.REPLICATE);
      case "wrap" -> x.pad(amounts, PadMode.CIRCULAR);
      default -> padWithValue(call, x, amounts);
    };
  }

  private static Tensor padWithValue(Call call, Tensor x, int[] amounts) {
    Tensor value =
        call.hasInput(2) ? call.input(2).reshape() : Tensor.scalar(call.real("value", 0));
    if (!value.isSecret() && !value.requiresGrad() && value.plain().item() == 0) {
      return x.pad(amounts);
    }
    Tensor padded = x.pad(amounts);
    Tensor inside = Tensor.full(x.shape(), 1).to(DType.BOOL).pad(amounts);
    return padded.where(inside, value.to(x.dtype()));
  }

  private static Tensor triangle(Call call) {
    int diagonal = call.hasInput(1) ? within(NodeArguments.integer(call, 1), Integer.MAX_VALUE) : 0;
    return NodeArguments.flag(call, "upper", true)
        ? call.input(0).triu(diagonal)
        : call.input(0).tril(diagonal);
  }
}
