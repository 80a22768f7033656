package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.TensorValue;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Infinities;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** A node that is about to run, with what a step has put off. */
record NodeRun(
    NodeProto node,
    Call call,
    Map<String, Tensor> scope,
    Supplier<List<Tensor>> ordinary,
    Pending pending) {
  String operator() {
    return node.getOpType();
  }

  String name(int input) {
    return Graphs.input(node, input);
  }

  boolean has(int input) {
    return !name(input).isEmpty();
  }

  /** An input as it stands, with its rounding and its factor still due. */
  Tensor raw(int input) {
    if (!has(input)) {
      throw new IllegalArgumentException("input " + input + " is missing");
    }
    return Objects.requireNonNull(scope.get(name(input)));
  }

  Value value(int input) {
    return Value.of(raw(input));
  }

  /** Whether an input is secret reals that no mask has made infinite. */
  boolean isFinite(int input) {
    return raw(input).isSecret()
        && raw(input).dtype() == DType.REAL
        && !Infinities.mayBeMasked(value(input));
  }

  double factor(int input) {
    return pending.factor(name(input));
  }

  Tensor rounded(int input) {
    return pending.rounded(name(input), scope);
  }

  Tensor scaled(int input) {
    return pending.scaled(name(input), scope);
  }

  Tensor settled(int input) {
    return pending.settled(name(input), scope);
  }

  /** Whether the attribute {@code axis} names the last of the first input. */
  boolean isAlongLast(long otherwise) {
    long axis = call.integer("axis", otherwise);
    return axis == -1 || axis == raw(0).dim() - 1;
  }

  /** The node's one result. */
  Optional<List<Tensor>> giving(TensorValue result) {
    return Optional.of(List.of(result instanceof Tensor tensor ? tensor : Tensor.of(result)));
  }

  /** Runs the node as any program would. */
  List<Tensor> asUsual() {
    settleAll();
    return ordinary.get();
  }

  void settleAll() {
    Graphs.reads(node).forEach(name -> pending.settled(name, scope));
  }
}
