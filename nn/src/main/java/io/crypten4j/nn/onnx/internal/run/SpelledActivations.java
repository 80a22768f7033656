package io.crypten4j.nn.onnx.internal.run;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.run.Program.Instruction;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Recognises SiLU and both forms of GELU in small operators, and names them as the standard does.
 */
record SpelledActivations(NodeSearch graph) {
  private static final int DEGREE = 3;
  private static final int DEEPEST_TERM = 6;
  private static final double TANH_GAIN = Math.sqrt(2 / Math.PI);
  private static final double[] ERF_ARGUMENT = {0, Math.sqrt(0.5), 0, 0};
  private static final double[] TANH_ARGUMENT = {0, TANH_GAIN, 0, 0.044715 * TANH_GAIN};

  /** {@code x sigmoid(x)}, or {@code 0.5 x (1 + f(x))} with its factors in any order. */
  Optional<Instruction> endingAt(NodeProto product) {
    for (int side = 0; side < 2; side++) {
      NodeProto sigmoid = graph.input(product, side, "Sigmoid");
      if (sigmoid != null && Graphs.input(sigmoid, 0).equals(Graphs.input(product, 1 - side))) {
        return NodeSearch.unary(named(product, "Swish"), Graphs.input(sigmoid, 0), Tensor::silu);
      }
      NodeProto inner = graph.input(product, side, "Mul");
      List<String> factors =
          inner == null
              ? List.of()
              : List.of(
                  Graphs.input(inner, 0), Graphs.input(inner, 1), Graphs.input(product, 1 - side));
      if (factors.stream().noneMatch(name -> graph.scalar(name) == 0.5)) {
        continue;
      }
      for (String x : factors) {
        if (factors.stream().anyMatch(sum -> isOnePlus(sum, "Erf", x, ERF_ARGUMENT))) {
          return NodeSearch.unary(named(product, "Gelu"), x, Tensor::gelu);
        }
        if (factors.stream().anyMatch(sum -> isOnePlus(sum, "Tanh", x, TANH_ARGUMENT))) {
          NodeProto.Builder gelu = named(product, "Gelu");
          gelu.addAttributeBuilder().setName("approximate").setS(ByteString.copyFromUtf8("tanh"));
          return NodeSearch.unary(gelu, x, Tensor::geluTanh);
        }
      }
    }
    return Optional.empty();
  }

  private static NodeProto.Builder named(NodeProto last, String operator) {
    return last.toBuilder().setOpType(operator).clearAttribute();
  }

  /** Whether a value is one more than a function of this polynomial in x. */
  private boolean isOnePlus(String name, String function, String x, double[] polynomial) {
    NodeProto sum = graph.producer(name);
    for (int side = 0; side < 2 && sum != null && sum.getOpType().equals("Add"); side++) {
      NodeProto applied = graph.input(sum, side, function);
      if (applied != null && graph.scalar(sum, 1 - side) == 1) {
        double[] found = coefficients(Graphs.input(applied, 0), x, DEEPEST_TERM);
        return IntStream.rangeClosed(0, DEGREE)
            .allMatch(i -> Math.abs(found[i] - polynomial[i]) <= 2e-6 * polynomial[i]);
      }
    }
    return false;
  }

  /** Of a value as a cubic in x, from the constant up. Some are NaN if it is none. */
  private double[] coefficients(String name, String x, int depth) {
    NodeProto node = graph.producer(name);
    if (name.equals(x) || node == null || depth == 0) {
      return name.equals(x) ? new double[] {0, 1, 0, 0} : constant(graph.scalar(name));
    }
    double[] a = coefficients(Graphs.input(node, 0), x, depth - 1);
    double[] b = coefficients(Graphs.input(node, 1), x, depth - 1);
    double number = graph.scalar(node, 1);
    return switch (node.getOpType()) {
      case "Add" -> IntStream.rangeClosed(0, DEGREE).mapToDouble(i -> a[i] + b[i]).toArray();
      case "Mul" -> times(a, b);
      case "Div" -> times(a, constant(1 / number));
      case "Pow" -> times(times(a, a), number == 3 ? a : constant(number == 2 ? 1 : Double.NaN));
      default -> constant(Double.NaN);
    };
  }

  private static double[] constant(double value) {
    return new double[] {value, 0, 0, 0};
  }

  private static double[] times(double[] a, double[] b) {
    double[] product = new double[2 * DEGREE + 1];
    for (int i = 0; i <= DEGREE; i++) {
      for (int j = 0; j <= DEGREE; j++) {
        product[i + j] += a[i] * b[j];
      }
    }
    boolean cubic = Arrays.stream(product, DEGREE + 1, product.length).allMatch(each -> each == 0);
    return cubic ? Arrays.copyOf(product, DEGREE + 1) : constant(Double.NaN);
  }
}
