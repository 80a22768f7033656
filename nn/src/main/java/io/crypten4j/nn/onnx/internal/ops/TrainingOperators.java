package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.LossReduction;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.List;

/** Dropout and the losses. Class numbers may be secret. */
final class TrainingOperators {
  private TrainingOperators() {}

  static void addTo(OperatorTable table) {
    table.addMultiple("Dropout", TrainingOperators::dropout, 1, 2);
    table.add("NegativeLogLikelihoodLoss", call -> loss(call, call.input(0)));
    table.addMultiple("SoftmaxCrossEntropyLoss", TrainingOperators::crossEntropy);
  }

  /** The seed is not used: a mask that the model's owner could predict would not be secret. */
  private static List<Tensor> dropout(Call call) {
    Tensor x = call.input(0);
    if (!call.hasInput(2) || NodeArguments.integer(call, 2) == 0) {
      return List.of(
          x, Tensor.scalar(1).to(call.opset() < 10 ? DType.REAL : DType.BOOL).expand(x.shape()));
    }
    double ratio = call.hasInput(1) ? call.setting(1).item() : 0.5;
    if (!call.wantsOutput(1)) {
      return List.of(x.dropout(ratio));
    }
    Tensor kept = x.detach().mul(0).add(1).dropout(ratio).gt(0);
    return List.of(x.keep(kept).div(1 - ratio), kept);
  }

  private static List<Tensor> crossEntropy(Call call) {
    Tensor logs = call.input(0).logSoftmax(1);
    return List.of(loss(call, logs), logs);
  }

  private static Tensor loss(Call call, Tensor logs) {
    Tensor labels = call.input(1);
    Tensor counted =
        call.has("ignore_index")
            ? labels.ne(Tensor.ofLongs(call.integer("ignore_index")).reshape())
            : Tensor.full(labels.shape(), 1).to(DType.BOOL);
    Tensor classes = labels.keep(counted);
    Tensor weights = call.hasInput(2) ? call.input(2).take(classes).keep(counted) : counted;
    Tensor losses = logs.nllLoss(classes, LossReduction.NONE).mul(weights);
    return switch (NodeArguments.choice(call, "reduction", "mean", "sum", "none")) {
      case "none" -> losses;
      case "sum" -> losses.sum();
      default -> losses.sum().div(weights.sum());
    };
  }
}
