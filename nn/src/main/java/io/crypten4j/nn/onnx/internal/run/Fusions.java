package io.crypten4j.nn.onnx.internal.run;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Infinities;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.disclosure.FunctionRoles;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.ops.Operators;
import io.crypten4j.nn.onnx.internal.ops.Picking;
import io.crypten4j.nn.onnx.internal.run.Program.Instruction;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Recognises functions that an exporter has spelled out in small operators, whose direct form is
 * cheaper and keeps more digits. A match replaces its last node only: the others stay if something
 * else reads them.
 */
final class Fusions {
  private static final int LONGEST_FUNCTION = 8;

  private final NodeSearch graph;
  private final SpelledNorms norms;
  private final SpelledActivations activations;
  private final QuantizedSteps quantized;
  private final int opset;

  Fusions(GraphProto nodes, int opset) {
    this.opset = opset;
    this.graph = new NodeSearch(nodes, opset);
    this.norms = new SpelledNorms(graph);
    this.activations = new SpelledActivations(graph);
    this.quantized = new QuantizedSteps(graph);
  }

  Optional<Instruction> endingAt(NodeProto node) {
    if (node.getOutputCount() != 1) {
      return Optional.empty();
    }
    return switch (node.getOpType()) {
      case "Div" -> norms.layerNorm(node);
      case "Mul" ->
          activations
              .endingAt(node)
              .or(() -> norms.withGain(node))
              .or(() -> squaredDifference(node))
              .or(() -> quantized.scaledSums(node));
      case "DequantizeLinear" -> quantized.roundTrip(node);
      case "Log" -> logSumExp(node);
      case "Gather" -> pickProbabilities(node);
      case "MaxPool" -> poolFirst(node);
      case "IsNaN" -> maskedRows(node);
      default -> Optional.empty();
    };
  }

  /** A squared error whose difference is taken twice. */
  private Optional<Instruction> squaredDifference(NodeProto product) {
    NodeProto difference = graph.input(product, 0, "Sub");
    NodeProto again = graph.input(product, 1, "Sub");
    return difference != null
            && again != null
            && again.getInputList().equals(difference.getInputList())
        ? NodeSearch.unary(product.toBuilder(), Graphs.input(product, 0), Tensor::square)
        : Optional.empty();
  }

  /** {@code log(sum(exp(x)))}, whose exponentials may be far out of range. */
  private Optional<Instruction> logSumExp(NodeProto log) {
    NodeProto sum = graph.input(log, 0, "ReduceSum");
    NodeProto exp = graph.input(sum, 0, "Exp");
    if (sum == null || exp == null) {
      return Optional.empty();
    }
    return Optional.of(
        new Instruction(
            sum.toBuilder()
                .setInput(0, Graphs.input(exp, 0))
                .setOutput(0, log.getOutput(0))
                .build(),
            Operators.find("ReduceLogSumExp").orElseThrow().apply()));
  }

  /**
   * PyTorch's guard for a row that is masked everywhere. A secret has no NaN: its softmax is zero
   * there, and has a sum of 1 in every other row.
   */
  private Optional<Instruction> maskedRows(NodeProto test) {
    NodeProto softmax = graph.input(test, 0, "Softmax");
    if (softmax == null) {
      return Optional.empty();
    }
    int axis = (int) Attributes.integer(softmax, "axis", opset < 13 ? 1 : -1);
    Function<Call, List<Tensor>> ordinary = Operators.find("IsNaN").orElseThrow().apply();
    return Optional.of(
        new Instruction(
            test.toBuilder().addInput(Graphs.input(softmax, 0)).build(),
            call -> {
              if (!Infinities.mayBeInfinite(Value.of(call.input(1)))) {
                return ordinary.apply(call);
              }
              Tensor p = call.input(0).detach();
              Tensor rows = opset < 13 ? p.flatten(axis) : p;
              return List.of(
                  rows.sum(opset < 13 ? -1 : axis, true)
                      .lt(0.5)
                      .expand(rows.shape())
                      .reshape(p.shape()));
            }));
  }

  /**
   * A lookup in probabilities or squares. By a secret index it is otherwise a matrix product, which
   * would end the whole function that a logarithm or a root after it belongs to.
   */
  private Optional<Instruction> pickProbabilities(NodeProto gather) {
    NodeProto source = gather;
    for (int step = 0; step < LONGEST_FUNCTION && source != null; step++) {
      source = graph.producer(Graphs.input(source, 0));
      if (source != null
          && (FunctionRoles.POSITIVES.contains(source.getOpType()) || graph.isSquare(source))) {
        return Optional.of(new Instruction(gather, call -> List.of(Picking.bySelection(call))));
      }
      if (source != null && !FunctionRoles.isStep(source)) {
        break;
      }
    }
    return Optional.empty();
  }

  /** ReLU and the maximum commute, and there are fewer elements after the pool. */
  private Optional<Instruction> poolFirst(NodeProto pool) {
    NodeProto relu = graph.input(pool, 0, "Relu");
    if (relu == null || !graph.isReadOnce(pool.getInput(0))) {
      return Optional.empty();
    }
    Function<Call, List<Tensor>> apply = Operators.find("MaxPool").orElseThrow().apply();
    return Optional.of(
        new Instruction(
            pool.toBuilder().setInput(0, Graphs.input(relu, 0)).build(),
            call -> List.of(apply.apply(call).get(0).relu())));
  }
}
