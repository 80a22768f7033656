package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.nn.onnx.internal.call.OperatorTable;

/** The operators that classical models are rewritten in. */
public final class MlOperators {
  private MlOperators() {}

  public static void addTo(OperatorTable table) {}
}
