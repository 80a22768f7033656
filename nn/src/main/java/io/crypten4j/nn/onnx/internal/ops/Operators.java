package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.nn.onnx.internal.call.Operator;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import java.util.Optional;

/** The standard's operators by name. */
public final class Operators {
  private static final OperatorTable TABLE = new OperatorTable();

  static {
    Elementwise.addTo(TABLE);
    Activations.addTo(TABLE);
    Conversions.addTo(TABLE);
    Generators.addTo(TABLE);
    Reshaping.addTo(TABLE);
    Slicing.addTo(TABLE);
    Indexing.addTo(TABLE);
    Matrices.addTo(TABLE);
    ConvOperators.addTo(TABLE);
    Pooling.addTo(TABLE);
    Resizing.addTo(TABLE);
    Norms.addTo(TABLE);
    Reductions.addTo(TABLE);
    Ranking.addTo(TABLE);
    Recurrent.addTo(TABLE);
    Training.addTo(TABLE);
    ControlFlow.addTo(TABLE);
    MlOperators.addTo(TABLE);
  }

  private Operators() {}

  public static Optional<Operator> find(String name) {
    return TABLE.find(name);
  }
}
