package io.crypten4j.nn.onnx.internal;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.internal.NamedActivation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * Layers without parameters, such as {@code Tensor::relu}. Java cannot look inside a method
 * reference, so it is recognised by its values: it must match a known function to the bit, on
 * inputs of every size that fixed point holds.
 */
final class KnownFunctions {
  private static final int PROBES = 12;

  /** A function, and the nodes that compute it from a named input. */
  private record Known(
      UnaryOperator<Tensor> function, BiFunction<GraphWriter, String, String> write) {}

  private static final List<Known> ALL =
      List.of(
          simple(x -> x, "Identity"),
          simple(Tensor::relu, "Relu"),
          simple(Tensor::sigmoid, "Sigmoid"),
          simple(Tensor::tanh, "Tanh"),
          simple(Tensor::softplus, "Softplus"),
          simple(Tensor::elu, "Elu"),
          simple(Tensor::selu, "Selu"),
          simple(Tensor::leakyRelu, "LeakyRelu"),
          simple(Tensor::hardswish, "HardSwish"),
          simple(Tensor::abs, "Abs"),
          simple(Tensor::exp, "Exp"),
          simple(x -> x.flatten(1), "Flatten"),
          new Known(Tensor::relu6, (out, x) -> out.node("Clip", x, out.scalar(0), out.scalar(6))),
          new Known(
              Tensor::hardtanh, (out, x) -> out.node("Clip", x, out.scalar(-1), out.scalar(1))),
          new Known(
              Tensor::hardsigmoid,
              (out, x) -> out.node("HardSigmoid", List.of(x), GraphWriter.real("alpha", 1.0 / 6))),
          new Known(
              Tensor::logSigmoid,
              (out, x) -> out.node("Neg", out.node("Softplus", out.node("Neg", x)))),
          new Known(Tensor::square, (out, x) -> out.node("Mul", x, x)),
          new Known(Tensor::silu, (out, x) -> out.node("Mul", x, out.node("Sigmoid", x))),
          new Known(Tensor::gelu, KnownFunctions::gelu),
          new Known(Tensor::geluTanh, KnownFunctions::geluTanh),
          along(x -> x.softmax(-1), "Softmax", -1),
          along(x -> x.softmax(1), "Softmax", 1),
          along(x -> x.logSoftmax(-1), "LogSoftmax", -1),
          along(x -> x.logSoftmax(1), "LogSoftmax", 1));

  private KnownFunctions() {}

  static Optional<String> write(GraphWriter out, Layer layer, Shape shape, String input) {
    if (layer instanceof NamedActivation activation) {
      return withSettings(out, activation, input);
    }
    Random random = new Random(0);
    List<Known> left = new ArrayList<>(ALL);
    for (int probe = 0; probe < PROBES; probe++) {
      double size = Math.scalb(1.0, 3 * probe - 3);
      Tensor x = Tensor.of(random.doubles(shape.numel(), -size, size).toArray(), shape);
      PlainTensor y = layer.forward(x).plain();
      left.removeIf(known -> !gives(known, x, y));
    }
    return left.stream().findFirst().map(known -> known.write().apply(out, input));
  }

  private static Optional<String> withSettings(
      GraphWriter out, NamedActivation activation, String x) {
    double first = activation.settings().get(0);
    String operator =
        Character.toUpperCase(activation.name().charAt(0)) + activation.name().substring(1);
    return Optional.ofNullable(
        switch (activation.name()) {
          case "leakyRelu", "elu" ->
              out.node(operator, List.of(x), GraphWriter.real("alpha", first));
          case "softmax", "logSoftmax" ->
              out.node(operator, List.of(x), GraphWriter.integer("axis", (long) first));
          case "hardtanh" ->
              out.node("Clip", x, out.scalar(first), out.scalar(activation.settings().get(1)));
          default -> null;
        });
  }

  private static boolean gives(Known known, Tensor x, PlainTensor y) {
    try {
      return known.function().apply(x).plain().equals(y);
    } catch (IllegalArgumentException e) {
      // It needs a dimension that this input lacks.
      return false;
    }
  }

  private static Known simple(UnaryOperator<Tensor> function, String operator) {
    return new Known(function, (out, x) -> out.node(operator, x));
  }

  private static Known along(UnaryOperator<Tensor> function, String operator, int axis) {
    return new Known(
        function, (out, x) -> out.node(operator, List.of(x), GraphWriter.integer("axis", axis)));
  }

  private static String gelu(GraphWriter out, String x) {
    return halfGate(out, x, out.node("Erf", out.node("Div", x, out.scalar(Math.sqrt(2)))));
  }

  private static String geluTanh(GraphWriter out, String x) {
    String cubic = out.node("Mul", out.node("Mul", out.node("Mul", x, x), x), out.scalar(0.044715));
    return halfGate(
        out,
        x,
        out.node(
            "Tanh",
            out.node("Mul", out.node("Add", x, cubic), out.scalar(Math.sqrt(2 / Math.PI)))));
  }

  private static String halfGate(GraphWriter out, String x, String gate) {
    return out.node(
        "Mul", out.node("Mul", x, out.node("Add", gate, out.scalar(1))), out.scalar(0.5));
  }
}
