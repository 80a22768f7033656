package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.ops.quantized.Grid;
import io.crypten4j.nn.onnx.internal.ops.quantized.IntegerProducts;
import java.util.List;
import java.util.function.UnaryOperator;

/** One direction of a recurrent layer: its weights, and one step in time. */
final class RecurrentCell {
  enum Kind {
    RNN(1, 1),
    GRU(3, 1),
    LSTM(4, 2),
    /** ONNX Runtime's, whose weights are integers, and are stored transposed. */
    QUANTIZED_LSTM(4, 2);

    final int gates;
    final int states;

    Kind(int gates, int states) {
      this.gates = gates;
      this.states = states;
    }

    List<String> activations() {
      return switch (this) {
        case RNN -> List.of("Tanh");
        case GRU -> List.of("Sigmoid", "Tanh");
        case LSTM, QUANTIZED_LSTM -> List.of("Sigmoid", "Tanh", "Tanh");
      };
    }
  }

  private static final int PEEPHOLES = 7;
  private static final int WEIGHT_SCALE = 8;
  private static final int RECURRENCE_SCALE = 10;

  private final Call call;
  private final Kind kind;
  private final List<UnaryOperator<Tensor>> activations;
  private final int direction;
  private final int size;
  private final Tensor weight;

  /** The recurrent weight. A GRU's is in two parts: for its gates, and for its candidate. */
  private final List<Tensor> recurrence;

  private final Tensor inputBias;
  private final Tensor recurrentBias;
  private final List<Tensor> peepholes;

  RecurrentCell(Call call, Kind kind, int direction, List<UnaryOperator<Tensor>> activations) {
    this.call = call;
    this.kind = kind;
    this.activations = activations;
    this.direction = direction;
    Tensor recurrent = matrix(2);
    this.size = Math.toIntExact(call.integer("hidden_size", recurrent.size(1)));
    int rows = kind.gates * size;
    this.weight = matrix(1);
    if (weight.size(0) != rows || !recurrent.shape().equals(Shape.of(rows, size))) {
      throw Shapes.mismatch(
          "the weights", weight.shape(), recurrent.shape(), "do not fit a hidden size of " + size);
    }
    this.recurrence =
        recurrent.split(kind == Kind.GRU ? 2 * size : rows, 0).stream().map(Tensor::t).toList();
    Tensor biases =
        call.hasInput(3)
            ? call.input(3).select(0, direction).reshape(2, rows)
            : Tensor.zeros(2, rows);
    this.inputBias = biases.select(0, 0);
    this.recurrentBias = biases.select(0, 1);
    this.peepholes =
        call.hasInput(PEEPHOLES)
            ? call.input(PEEPHOLES).select(0, direction).reshape(3, size).unbind(0)
            : List.of();
  }

  private Tensor matrix(int position) {
    Tensor stored = call.input(position).select(0, direction);
    return kind == Kind.QUANTIZED_LSTM ? stored.t() : stored;
  }

  int size() {
    return size;
  }

  private Tensor quantizedProduct(Tensor x, Tensor integers, int scale) {
    return IntegerProducts.dynamic(
        x,
        integers,
        new Grid(
            call.input(scale).select(0, direction), call.input(scale + 1).select(0, direction)));
  }

  /** The inputs' part of every gate, for all steps in one product. */
  Tensor project(Tensor sequence) {
    return kind == Kind.QUANTIZED_LSTM
        ? quantizedProduct(sequence, weight.t(), WEIGHT_SCALE).add(inputBias)
        : sequence.linear(weight, inputBias);
  }

  List<Tensor> step(Tensor projected, List<Tensor> states) {
    Tensor hidden = states.get(0);
    int rows = recurrence.get(0).size(1);
    Tensor gates =
        projected
            .narrow(1, 0, rows)
            .add(
                kind == Kind.QUANTIZED_LSTM
                    ? quantizedProduct(hidden, recurrence.get(0), RECURRENCE_SCALE)
                    : hidden.matmul(recurrence.get(0)))
            .add(recurrentBias.narrow(0, 0, rows));
    return switch (kind) {
      case RNN -> List.of(activate(0, gates));
      case GRU -> List.of(gru(gates, projected.narrow(1, rows, size), hidden));
      case LSTM, QUANTIZED_LSTM -> lstm(gates, states.get(1));
    };
  }

  private Tensor gru(Tensor gates, Tensor input, Tensor hidden) {
    List<Tensor> open = activate(0, gates).split(size, 1);
    Tensor reset = open.get(1);
    Tensor bias = recurrentBias.narrow(0, 2 * size, size);
    Tensor remembered =
        NodeArguments.flag(call, "linear_before_reset", false)
            ? reset.mul(hidden.matmul(recurrence.get(1)).add(bias))
            : reset.mul(hidden).matmul(recurrence.get(1)).add(bias);
    Tensor candidate = activate(1, input.add(remembered));
    return candidate.add(open.get(0).mul(hidden.sub(candidate)));
  }

  /** The gates are in the order input, output, forget and candidate. */
  private List<Tensor> lstm(Tensor gates, Tensor memory) {
    List<Tensor> raw = gates.split(size, 1);
    Tensor input = gate(raw, 0, memory);
    Tensor forget =
        NodeArguments.flag(call, "input_forget", false) ? input.neg().add(1) : gate(raw, 2, memory);
    Tensor next = forget.mul(memory).add(input.mul(activate(1, raw.get(3))));
    return List.of(gate(raw, 1, next).mul(activations.get(2).apply(next)), next);
  }

  private Tensor gate(List<Tensor> raw, int which, Tensor memory) {
    return activate(
        0,
        peepholes.isEmpty()
            ? raw.get(which)
            : raw.get(which).add(peepholes.get(which).mul(memory)));
  }

  private Tensor activate(int which, Tensor x) {
    double limit = call.real("clip", Double.POSITIVE_INFINITY);
    return activations.get(which).apply(x.clamp(-limit, limit));
  }
}
