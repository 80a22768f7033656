package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Runs RNN, GRU and LSTM over a sequence, in either direction or both. Lengths may be secret. */
final class Recurrent {
  private static final int LENGTHS = 4;
  private static final int FIRST_STATE = 5;

  private Recurrent() {}

  static void addTo(OperatorTable table) {
    table.addMultiple("RNN", call -> run(call, RecurrentCell.Kind.RNN));
    table.addMultiple("GRU", call -> run(call, RecurrentCell.Kind.GRU));
    table.addMultiple("LSTM", call -> run(call, RecurrentCell.Kind.LSTM));
    table.addMultiple("DynamicQuantizeLSTM", call -> run(call, RecurrentCell.Kind.QUANTIZED_LSTM));
  }

  private static List<Tensor> run(Call call, RecurrentCell.Kind kind) {
    String direction =
        NodeArguments.choice(call, "direction", "forward", "reverse", "bidirectional");
    int directions = direction.equals("bidirectional") ? 2 : 1;
    for (int position = 0; position < 3; position++) {
      NodeArguments.requireRank(call.input(position), 3, 3);
    }
    NodeArguments.requireLength("weight's first dimension", call.input(1).size(0), directions);
    List<UnaryOperator<Tensor>> activations = activations(call, kind, directions);
    int each = kind.activations().size();
    List<List<Tensor>> results = new ArrayList<>();
    for (int d = 0; d < directions; d++) {
      RecurrentCell cell =
          new RecurrentCell(call, kind, d, activations.subList(d * each, (d + 1) * each));
      results.add(
          sweep(call, cell, initial(call, kind, cell, d), d == 1 || direction.equals("reverse")));
    }
    boolean batchFirst = NodeArguments.flag(call, "layout", false);
    Tensor all = Tensor.stack(1, results.stream().map(result -> result.get(0)).toList());
    List<Tensor> outputs = new ArrayList<>(List.of(batchFirst ? all.movedim(2, 0) : all));
    for (int state = 1; state <= kind.states; state++) {
      int position = state;
      outputs.add(
          Tensor.stack(
              batchFirst ? 1 : 0, results.stream().map(result -> result.get(position)).toList()));
    }
    return outputs;
  }

  /** An input with the batch as its second dimension. */
  private static Tensor batchSecond(Call call, int position) {
    Tensor x = call.input(position);
    return NodeArguments.flag(call, "layout", false) ? x.transpose(0, 1) : x;
  }

  private static List<Tensor> initial(
      Call call, RecurrentCell.Kind kind, RecurrentCell cell, int direction) {
    Tensor zeros = Tensor.zeros(batchSecond(call, 0).size(1), cell.size());
    return IntStream.range(FIRST_STATE, FIRST_STATE + kind.states)
        .mapToObj(
            position ->
                call.hasInput(position) ? batchSecond(call, position).select(0, direction) : zeros)
        .toList();
  }

  /** Gives every step's hidden state as one tensor, and then the last states. */
  private static List<Tensor> sweep(
      Call call, RecurrentCell cell, List<Tensor> initial, boolean backwards) {
    List<Tensor> inputs = cell.project(batchSecond(call, 0)).unbind(0);
    Tensor lengths = call.optionalInput(LENGTHS);
    Tensor running =
        lengths == null ? null : Tensor.arange(inputs.size()).unsqueeze(1).lt(lengths).unsqueeze(2);
    List<Tensor> states = new ArrayList<>(initial);
    Tensor[] hidden = new Tensor[inputs.size()];
    for (int step = 0; step < hidden.length; step++) {
      int time = backwards ? hidden.length - 1 - step : step;
      List<Tensor> next = cell.step(inputs.get(time), states);
      for (int i = 0; i < next.size(); i++) {
        states.set(
            i,
            running == null
                ? next.get(i)
                : next.get(i).where(running.select(0, time), states.get(i)));
      }
      hidden[time] = next.get(0);
    }
    Tensor all = Tensor.stack(0, hidden);
    states.add(0, running == null ? all : all.keep(running));
    return states;
  }

  private static List<UnaryOperator<Tensor>> activations(
      Call call, RecurrentCell.Kind kind, int directions) {
    List<String> names =
        call.has("activations")
            ? call.texts("activations")
            : Collections.nCopies(directions, kind.activations()).stream()
                .flatMap(List::stream)
                .toList();
    // The standard's default for RNN lists two, whatever the direction.
    if (kind != RecurrentCell.Kind.RNN || names.size() != 2) {
      NodeArguments.requireLength(
          "list of activations", names.size(), (long) directions * kind.activations().size());
    }
    Deque<Double> alphas =
        new ArrayDeque<>(DoubleStream.of(call.reals("activation_alpha")).boxed().toList());
    Deque<Double> betas =
        new ArrayDeque<>(DoubleStream.of(call.reals("activation_beta")).boxed().toList());
    List<UnaryOperator<Tensor>> functions = new ArrayList<>();
    names.forEach(name -> functions.add(Activations.named(name, alphas, betas)));
    return functions;
  }
}
