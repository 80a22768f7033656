package io.crypten4j.nn.onnx.internal.run;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Infinities;
import io.crypten4j.core.spi.tensor.ops.Precision;
import io.crypten4j.nn.onnx.internal.disclosure.Flow;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.run.Program.Instruction;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the products by a model's secret single numbers, such as a scale. They may reach as far as
 * those by a public number. All are run alike, so nothing is learnt of a number's size.
 */
final class SecretFactors {
  private static final Set<String> STEPS = Set.of("Add", "Div", "Mul", "Neg", "Sub");

  /** A factor up to this is not split, so that a small product keeps its digits. */
  private static final double LARGE = 256;

  private final Set<String> numbers = new HashSet<>();

  SecretFactors(GraphProto graph) {
    for (TensorProto tensor : graph.getInitializerList()) {
      // A positive term belongs to a whole function, which has no limit on its parts.
      if (Tensors.shape(tensor).numel() == 1
          && !tensor.getParameter()
          && !tensor.getBuffer()
          && !tensor.getPositive()) {
        numbers.add(tensor.getName());
      }
    }
    Graphs.allNodes(graph)
        .filter(node -> STEPS.contains(node.getOpType()) || Flow.MOVES.contains(node.getOpType()))
        .forEach(
            node -> {
              Stream<String> inputs = node.getInputList().stream();
              if (inputs
                  .limit(STEPS.contains(node.getOpType()) ? 2 : 1)
                  .allMatch(numbers::contains)) {
                numbers.addAll(node.getOutputList());
              }
            });
  }

  Optional<Instruction> productAt(NodeProto node) {
    if (!node.getOpType().equals("Mul")
        || node.getInputCount() != 2
        || node.getAttributeCount() > 0) {
      return Optional.empty();
    }
    return Stream.of(1, 0)
        .filter(position -> numbers.contains(node.getInput(position)))
        .findFirst()
        .map(
            at ->
                new Instruction(
                    node, call -> List.of(product(call.input(1 - at), call.input(at)))));
  }

  private static Tensor product(Tensor x, Tensor factor) {
    // Training stays in range, since the products of its gradients must.
    if (!isSecretReal(x) || !isSecretReal(factor) || x.requiresGrad()) {
      return x.mul(factor);
    }
    double unit = Math.scalb(1.0, x.shared().session().settings().fractionalBits());
    Tensor whole = factor.round().keep(factor.lt(-LARGE).logicalXor(factor.gt(LARGE)));
    Tensor rest = x.mul(like(full(full(factor).sub(whole)), factor));
    // Scaled down, the product by the whole part is in range, and its low limb keeps the digits.
    return like(x.mul(whole.div(unit)).mul(unit).add(rest), rest);
  }

  private static Tensor full(Tensor x) {
    return Tensor.of(Precision.full(Value.of(x)));
  }

  /** A sum would otherwise count as ordinary, though its other term is zero. */
  private static Tensor like(Tensor sum, Tensor term) {
    return Tensor.of(Precision.like(Value.of(sum), Value.of(term)));
  }

  private static boolean isSecretReal(Tensor x) {
    return x.isSecret() && x.dtype() == DType.REAL && !Infinities.mayBeMasked(Value.of(x));
  }
}
