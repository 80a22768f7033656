package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.nn.onnx.internal.Operator;
import java.util.Map;
import java.util.Optional;

/** The standard's operators by name. */
public final class Operators {
  private static final Map<String, Operator> TABLE =
      Map.of("Identity", Operator.single(call -> call.input(0)));

  private Operators() {}

  public static Optional<Operator> find(String name) {
    return Optional.ofNullable(TABLE.get(name));
  }
}
