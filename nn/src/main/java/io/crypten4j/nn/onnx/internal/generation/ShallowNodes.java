package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.math.Curve;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Shallow;
import io.crypten4j.core.spi.tensor.ops.Unrounded;
import java.util.List;
import java.util.Optional;

/**
 * The nodes of a decoding step that have a form of few rounds. Each declines what that form cannot
 * take.
 */
final class ShallowNodes {
  private ShallowNodes() {}

  static Optional<List<Tensor>> run(NodeRun run) {
    return switch (run.operator()) {
      case "Add" -> sum(run);

      case "Mul" -> run.has(1) ? product(run) : Optional.empty();
      case "LayerNormalization" -> norm(run, true);
      case "RMSNormalization" -> norm(run, false);
      case "Softmax" -> softmax(run);
      case "Swish" -> run.call().real("alpha", 1) == 1 ? curve(run, Curve.SILU) : Optional.empty();
      case "Gelu" ->
          curve(
              run,
              run.call().text("approximate", "none").equals("tanh") ? Curve.GELU_TANH : Curve.GELU);
      default -> Optional.empty();
    };
  }

  private static Optional<List<Tensor>> sum(NodeRun run) {
    return run.isFinite(0) && run.isFinite(1)
        ? run.giving(run.scaled(0).add(run.scaled(1)))
        : Optional.empty();
  }

  /** A square may begin a whole function, such as a norm that was not recognised. */
  private static Optional<List<Tensor>> product(NodeRun run) {
    boolean fresh = Unrounded.is(run.value(0)) || Unrounded.is(run.value(1));
    if (!fresh
        || run.name(0).equals(run.name(1))
        || !DecodingProducts.areFactors(run.settled(0), run.settled(1))) {
      return Optional.empty();
    }
    return run.giving(Unrounded.mul(run.value(0), run.value(1)));
  }

  private static Optional<List<Tensor>> norm(NodeRun run, boolean centred) {
    double epsilon = run.call().real("epsilon", 1e-5);
    if (run.node().getOutputList().stream().skip(1).anyMatch(output -> !output.isEmpty())
        || !run.isFinite(0)
        || !run.isAlongLast(-1)
        || !Shallow.canNormalise(run.value(0), Value.of(run.settled(1)), epsilon)) {
      return Optional.empty();
    }
    Tensor y =
        Tensor.of(Shallow.normalise(Value.of(run.scaled(0)), run.value(1), centred, epsilon));
    return run.giving(centred && run.has(2) ? y.add(run.settled(2)) : y);
  }

  /** Before opset 13 the axis is 1 by default, so it must be given. */
  private static Optional<List<Tensor>> softmax(NodeRun run) {
    return Unrounded.is(run.value(0)) && run.raw(0).numel() > 0 && run.isAlongLast(Long.MIN_VALUE)
        ? run.giving(Shallow.softmax(run.value(0), run.factor(0)))
        : Optional.empty();
  }

  private static Optional<List<Tensor>> curve(NodeRun run, Curve curve) {
    return run.isFinite(0)
        ? run.giving(Shallow.curve(Value.of(run.scaled(0)), curve))
        : Optional.empty();
  }
}
