package io.crypten4j.nn.onnx.internal.ops.control;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.resources.SizeLimit;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.call.TensorSequence;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The operators on sequences, whose lengths and positions are public. */
public final class Sequences {
  private Sequences() {}

  public static void addTo(OperatorTable table) {
    table.add("SequenceEmpty", call -> call.sequences().of(List.of()));
    table.add("SequenceConstruct", call -> call.sequences().of(call.inputs()));
    table.add("SequenceLength", call -> Tensor.ofLongs(call.sequence(0).length()).reshape());
    table.add("SequenceAt", call -> call.sequence(0).elements().get(position(call, 1, -1)), 1);
    table.add(
        "SequenceErase",
        call -> call.sequences().handle(call.sequence(0).without(position(call, 1, -1))),
        1);
    table.add(
        "SequenceInsert",
        call -> call.sequences().handle(call.sequence(0).with(position(call, 2, 0), call.input(1))),
        2);
    table.add("SplitToSequence", call -> call.sequences().of(split(call)), 1);
    table.add("ConcatFromSequence", Sequences::join);
    table.addMultiple("SequenceMap", Sequences::map);
  }

  /**
   * A position from the front. The last one allowed, which is the default, is this far from the
   * end.
   */
  private static int position(Call call, int input, int fromEnd) {
    int length = call.sequence(0).length();
    long given = call.hasInput(input) ? NodeArguments.integer(call, input) : length + fromEnd;
    if (given < -length || given > length + fromEnd) {
      throw new IllegalArgumentException(
          "the position " + given + " is outside a sequence of " + length + " tensors");
    }
    return (int) (given < 0 ? given + length : given);
  }

  private static List<Tensor> split(Call call) {
    Tensor x = call.input(0);
    int axis = NodeArguments.axis(call, x.dim(), 0);
    if (call.hasInput(1) && call.input(1).dim() > 0) {
      TensorSequence.requireLength(call.input(1).numel());
      return x.split(NodeArguments.ints(call.setting(1).toLongs()), axis);
    }
    long each = call.hasInput(1) ? NodeArguments.integer(call, 1) : 1;
    if (each < 1) {
      throw new IllegalArgumentException("its split is " + each + "; expected at least 1");
    }
    if (x.size(axis) == 0) {
      return List.of();
    }
    TensorSequence.requireLength((x.size(axis) - 1) / each + 1);
    return call.hasInput(1) || NodeArguments.flag(call, "keepdims", true)
        ? x.split((int) Math.min(each, x.size(axis)), axis)
        : x.unbind(axis);
  }

  private static Tensor join(Call call) {
    List<Tensor> parts = call.sequence(0).elements();
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("its sequence is empty");
    }
    long axis = call.integer("axis");
    int rank = parts.get(0).dim();
    return NodeArguments.flag(call, "new_axis", false)
        ? Tensor.stack(NodeArguments.axis(axis, rank + 1), parts)
        : Tensor.cat(NodeArguments.axis(axis, rank), parts);
  }

  /** The body takes one element of each sequence, and each tensor whole. */
  private static List<Tensor> map(Call call) {
    int length = call.sequence(0).length();
    List<List<Tensor>> arguments = new ArrayList<>();
    for (int i = 0; i < call.inputCount(); i++) {
      Tensor input = call.tensorOrSequence(i);
      arguments.add(
          call.sequences()
              .behind(input)
              .map(TensorSequence::elements)
              .orElseGet(() -> Collections.nCopies(length, input)));
      NodeArguments.requireLength("input " + i, arguments.get(i).size(), length);
    }
    List<List<Tensor>> results = new ArrayList<>();
    for (int at = 0; at < length; at++) {
      results.add(call.runSubgraph("body", Scanning.column(arguments, at)));
      // Results of the first one's size must fit, so there is no need to wait for them.
      results.get(0).forEach(each -> SizeLimit.check(results.size(), each.numel()));
    }
    return IntStream.range(0, call.outputCount())
        .mapToObj(output -> call.sequences().of(Scanning.column(results, output)))
        .toList();
  }
}
