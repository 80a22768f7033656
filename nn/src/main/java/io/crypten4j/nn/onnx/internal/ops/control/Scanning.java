package io.crypten4j.nn.onnx.internal.ops.control;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.resources.SizeLimit;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.call.TensorSequence;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Scan, which runs its body on each slice of some inputs, and carries the others along. */
public final class Scanning {
  private Scanning() {}

  public static void addTo(OperatorTable table) {
    table.addMultiple("Scan", Scanning::scan);
  }

  private static List<Tensor> scan(Call call) {
    long scanned = call.integer("num_scan_inputs");
    if (call.opset() < 9 || scanned < 1 || scanned > call.inputCount()) {
      throw new IllegalArgumentException(
          "expected opset 9 or later, and from 1 to " + call.inputCount() + " inputs to scan");
    }
    int states = call.inputCount() - (int) scanned;
    List<List<Tensor>> slices = new ArrayList<>();
    for (int i = 0; i < scanned; i++) {
      Tensor x = call.input(states + i);
      int axis = NodeArguments.axis(entry(call, "scan_input_axes", i), x.dim());
      TensorSequence.requireLength(x.size(axis));
      slices.add((entry(call, "scan_input_directions", i) == 0 ? x : x.flip(axis)).unbind(axis));
      NodeArguments.requireLength("scanned input " + i, x.size(axis), slices.get(0).size());
    }
    List<Tensor> carried = call.inputs().subList(0, states);
    List<List<Tensor>> steps = new ArrayList<>();
    for (int at = 0; at < slices.get(0).size(); at++) {
      List<Tensor> arguments =
          Stream.concat(carried.stream(), column(slices, at).stream()).toList();
      List<Tensor> results = call.sequences().onlyTensors(call.runSubgraph("body", arguments));
      carried = results.subList(0, states);
      steps.add(List.copyOf(results.subList(states, results.size())));
      steps.get(0).forEach(each -> SizeLimit.check(slices.get(0).size(), each.numel()));
    }
    List<Tensor> outputs = new ArrayList<>(carried);
    for (int i = 0; outputs.size() < call.outputCount(); i++) {
      outputs.add(steps.isEmpty() ? Tensor.zeros(0) : stacked(call, i, column(steps, i)));
    }
    return outputs;
  }

  private static Tensor stacked(Call call, int output, List<Tensor> parts) {
    int axis = NodeArguments.axis(entry(call, "scan_output_axes", output), parts.get(0).dim() + 1);
    Tensor all = Tensor.stack(axis, parts);
    return entry(call, "scan_output_directions", output) == 0 ? all : all.flip(axis);
  }

  private static long entry(Call call, String attribute, int position) {
    return call.has(attribute) ? call.integers(attribute)[position] : 0;
  }

  /** The tensor at one position of each list. */
  static List<Tensor> column(List<List<Tensor>> rows, int position) {
    return rows.stream().map(row -> row.get(position)).toList();
  }
}
