package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.Deque;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Activation functions, as operators and inside recurrent layers. */
final class Activations {
  private static final double SELU_ALPHA = 1.6732632423543772;
  private static final double SELU_GAMMA = 1.0507009873554805;

  private Activations() {}

  static void addTo(OperatorTable table) {
    table.addUnary("Relu", Tensor::relu);
    table.addUnary("Sigmoid", Tensor::sigmoid);
    table.addUnary("Tanh", Tensor::tanh);
    table.addUnary("Softplus", Tensor::softplus);
    table.addUnary("Softsign", Activations::softsign);
    table.addUnary("HardSwish", Tensor::hardswish);
    table.addUnary("Mish", x -> x.mul(x.softplus().tanh()));
    table.add("LeakyRelu", call -> call.input(0).leakyRelu(call.real("alpha", 0.01)));
    table.add("Swish", call -> swish(call.input(0), call.real("alpha", 1)));
    table.add("PRelu", Activations::prelu);
    table.add("Elu", call -> call.input(0).elu(call.real("alpha", 1)));
    table.add("Celu", call -> celu(call.input(0), call.real("alpha", 1)));
    table.add(
        "Selu",
        call ->
            call.input(0).elu(call.real("alpha", SELU_ALPHA)).mul(call.real("gamma", SELU_GAMMA)));
    table.add(
        "HardSigmoid",
        call -> hardSigmoid(call.input(0), call.real("alpha", 0.2), call.real("beta", 0.5)));
    table.add("ThresholdedRelu", call -> above(call.input(0), call.real("alpha", 1)));
    table.add(
        "Shrink", call -> shrink(call.input(0), call.real("lambd", 0.5), call.real("bias", 0)));
    table.add(
        "Gelu",
        call ->
            NodeArguments.choice(call, "approximate", "none", "tanh").equals("tanh")
                ? call.input(0).geluTanh()
                : call.input(0).gelu());
    table.add("Softmax", call -> alongAxis(call, Tensor::softmax));
    table.add("LogSoftmax", call -> alongAxis(call, Tensor::logSoftmax));
    table.add("Hardmax", call -> alongAxis(call, Activations::hardmax));
  }

  /** A recurrent layer's activation. It takes from the queues only the parameters that it has. */
  static UnaryOperator<Tensor> named(String name, Deque<Double> alphas, Deque<Double> betas) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "relu" -> Tensor::relu;
      case "tanh" -> Tensor::tanh;
      case "sigmoid" -> Tensor::sigmoid;
      case "softsign" -> Activations::softsign;
      case "softplus" -> Tensor::softplus;
      case "leakyrelu" -> bind(Tensor::leakyRelu, next(alphas, 0.01));
      case "thresholdedrelu" -> bind(Activations::above, next(alphas, 1));
      case "elu" -> bind(Tensor::elu, next(alphas, 1));
      case "affine" -> {
        double beta = next(betas, 0);
        yield bind((x, alpha) -> x.mul(alpha).add(beta), next(alphas, 1));
      }
      case "scaledtanh" -> {
        double beta = next(betas, 1);
        yield bind((x, alpha) -> x.mul(beta).tanh().mul(alpha), next(alphas, 1));
      }
      case "hardsigmoid" -> {
        double beta = next(betas, 0.5);
        yield bind((x, alpha) -> hardSigmoid(x, alpha, beta), next(alphas, 0.2));
      }
      default ->
          throw new IllegalArgumentException(
              "its activation '" + name + "' is not one of the standard's");
    };
  }

  private static UnaryOperator<Tensor> bind(
      BiFunction<Tensor, Double, Tensor> function, double alpha) {
    return x -> function.apply(x, alpha);
  }

  private static double next(Deque<Double> parameters, double otherwise) {
    return parameters.isEmpty() ? otherwise : parameters.remove();
  }

  private static Tensor swish(Tensor x, double alpha) {
    return alpha == 1 ? x.silu() : x.mul(x.mul(alpha).sigmoid());
  }

  private static Tensor softsign(Tensor x) {
    return x.div(x.abs().add(1));
  }

  private static Tensor hardSigmoid(Tensor x, double alpha, double beta) {
    return x.mul(alpha).add(beta).hardtanh(0, 1);
  }

  private static Tensor above(Tensor x, double threshold) {
    return x.keep(x.gt(threshold));
  }

  private static Tensor celu(Tensor x, double alpha) {
    Tensor positive = x.gt(0);
    return x.where(positive, x.keep(positive.logicalNot()).div(alpha).exp().sub(1).mul(alpha));
  }

  private static Tensor shrink(Tensor x, double limit, double bias) {
    return x.add(bias).where(x.lt(-limit), x.sub(bias).keep(x.gt(limit))).to(x.dtype());
  }

  private static Tensor prelu(Call call) {
    Tensor x = call.input(0);
    // Before opset 7, a vector of slopes is for the channels.
    return x.prelu(
        call.opset() < 7 ? NodeArguments.alignedAt(call.input(1), 1, x.dim()) : call.input(1));
  }

  private static Tensor hardmax(Tensor x, int axis) {
    return x.argmax(axis).oneHot(x.size(axis)).movedim(-1, axis).to(DType.REAL);
  }

  /** Before opset 13, the axis and all that follow it count as one. */
  private static Tensor alongAxis(Call call, BiFunction<Tensor, Integer, Tensor> function) {
    Tensor x = call.input(0);
    if (x.numel() == 0) {
      return x;
    }
    if (call.opset() >= 13) {
      return function.apply(x, NodeArguments.axis(call, x.dim(), -1));
    }
    int axis = NodeArguments.axis(call, x.dim(), 1);
    return function.apply(x.flatten(axis), axis).reshape(x.shape());
  }
}
