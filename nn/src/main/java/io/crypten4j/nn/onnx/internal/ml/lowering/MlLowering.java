package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.nn.onnx.internal.graph.ExternalData;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;

/** Rewrites a model's classical operators. */
public final class MlLowering {
  private MlLowering() {}

  public static ModelProto apply(ModelProto model, ExternalData external) {
    return model;
  }
}
