package io.crypten4j.nn.onnx.internal.run;

import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.ops.Operators;
import io.crypten4j.nn.onnx.internal.run.Program.Instruction;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Recognises layer norms and RMS norms in small operators. */
record SpelledNorms(NodeSearch graph) {
  private record Norm(String x, boolean centred, int[] axes, double epsilon) {}

  /** A layer norm without its gain. */
  Optional<Instruction> layerNorm(NodeProto divide) {
    return centred(divide)
        .flatMap(
            norm ->
                NodeSearch.unary(
                    divide.toBuilder(), norm.x(), x -> x.standardize(norm.axes(), norm.epsilon())));
  }

  /** A norm along the last axis times its gain, as the standard's operator for the two. */
  Optional<Instruction> withGain(NodeProto product) {
    for (int side = 0; side < 2; side++) {
      String gain = Graphs.input(product, 1 - side);
      NodeProto last = beforeCast(Graphs.input(product, side));
      Optional<Norm> found =
          last == null || !graph.isTable(gain)
              ? Optional.empty()
              : centred(last).or(() -> aboutZero(last));
      if (found.isPresent() && Arrays.equals(found.get().axes(), new int[] {-1})) {
        return Optional.of(instruction(product, found.get(), gain));
      }
    }
    return Optional.empty();
  }

  private static Instruction instruction(NodeProto product, Norm norm, String gain) {
    String operator = norm.centred() ? "LayerNormalization" : "RMSNormalization";
    return new Instruction(
        product.toBuilder()
            .setOpType(operator)
            .clearInput()
            .addInput(norm.x())
            .addInput(gain)
            .clearAttribute()
            .addAttribute(
                AttributeProto.newBuilder().setName("epsilon").setF((float) norm.epsilon()))
            .build(),
        Operators.find(operator).orElseThrow().apply());
  }

  /** The producer of a value that nothing else reads, before any cast between reals. */
  private @Nullable NodeProto beforeCast(String name) {
    NodeProto node = graph.isReadOnce(name) ? graph.producer(name) : null;
    return node != null && Graphs.isCastToReals(node)
        ? graph.producer(Graphs.input(node, 0))
        : node;
  }

  /** {@code (x - mean(x)) / sqrt(mean((x - mean(x))^2) + epsilon)}. */
  private Optional<Norm> centred(NodeProto divide) {
    NodeProto centred = graph.input(divide, 0, "Sub");
    NodeProto mean = graph.input(centred, 1, "ReduceMean");
    if (!divide.getOpType().equals("Div") || centred == null || mean == null) {
      return Optional.empty();
    }
    String x = centred.getInput(0);
    Predicate<String> isCentred =
        name -> {
          // Some exporters subtract the mean twice.
          NodeProto again = graph.producer(name);
          return again != null
              && again.getOpType().equals("Sub")
              && again.getInputList().equals(centred.getInputList());
        };
    return under(graph.input(divide, 1, "Sqrt"), x, true, isCentred)
        .filter(
            norm ->
                Graphs.input(mean, 0).equals(x) && Arrays.equals(norm.axes(), graph.axes(mean)));
  }

  /** {@code x / sqrt(mean(x^2) + epsilon)}, or x times one over that root. */
  private Optional<Norm> aboutZero(NodeProto last) {
    String x = Graphs.input(last, 0);
    NodeProto inverse = graph.input(last, 1, "Reciprocal", "Div");
    NodeProto root = null;
    if (last.getOpType().equals("Div")) {
      root = graph.input(last, 1, "Sqrt");
    } else if (last.getOpType().equals("Mul") && inverse != null) {
      boolean divides = inverse.getOpType().equals("Div");
      root =
          divides && graph.scalar(inverse, 0) != 1
              ? null
              : graph.input(inverse, divides ? 1 : 0, "Sqrt");
    }
    return under(root, x, false, x::equals);
  }

  /**
   * The norm whose divisor is this root, if that is of a mean of the right squares plus an epsilon.
   */
  private Optional<Norm> under(
      @Nullable NodeProto root, String x, boolean centred, Predicate<String> isSquared) {
    NodeProto shifted = graph.input(root, 0, "Add");
    NodeProto mean = graph.input(shifted, 0, "ReduceMean");
    NodeProto square = graph.input(mean, 0, "Pow", "Mul");
    if (shifted == null || mean == null || square == null) {
      return Optional.empty();
    }
    Norm norm = new Norm(x, centred, graph.axes(mean), graph.scalar(shifted, 1));
    boolean squares =
        isSquared.test(Graphs.input(square, 0))
            && (square.getOpType().equals("Pow")
                ? graph.scalar(square, 1) == 2
                : isSquared.test(Graphs.input(square, 1)));
    return squares && norm.epsilon() >= 0 && norm.epsilon() < 1 && norm.axes().length > 0
        ? Optional.of(norm)
        : Optional.empty();
  }
}
