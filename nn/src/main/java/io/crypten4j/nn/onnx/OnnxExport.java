package io.crypten4j.nn.onnx;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.onnx.internal.LayerExport;

/** Writes a plain or revealed model as ONNX, in evaluation mode and with 32-bit floats. */
public final class OnnxExport {
  private OnnxExport() {}

  /**
   * The bytes of a model whose input is named {@code input}, and its output {@code output}. It may
   * be made of this library's layers and of references to activations, such as {@code
   * Tensor::relu}. An imported model keeps its own graph and names.
   *
   * @param exampleInput the input's shape. Its first dimension, the batch, is left free
   * @throws IllegalArgumentException if a weight is secret, or a layer has no ONNX form
   */
  public static byte[] toBytes(Layer model, Shape exampleInput) {
    model
        .namedParameters()
        .forEach(
            (name, parameter) -> {
              if (parameter.get().isSecret()) {
                throw new IllegalArgumentException(
                    "export: '" + name + "' is secret; reveal the model first");
              }
            });
    if (model instanceof OnnxModel imported) {
      return imported.toBytes();
    }
    return Tensor.noGrad(() -> LayerExport.model(model, exampleInput)).toByteArray();
  }
}
