package io.crypten4j.nn.onnx.internal;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Writes layers as nodes. An example tensor travels along, to give each layer's input shape. */
public final class LayerExport {
  /** A value in the graph, and an example of it. */
  private record Wire(String name, Tensor example) {}

  private final GraphWriter out = new GraphWriter();

  private LayerExport() {}

  public static ModelProto model(Layer model, Shape exampleInput) {
    LayerExport export = new LayerExport();
    // Two rows are enough to tell a function of each row from one that mixes them.
    Tensor input = Tensor.full(exampleInput.rank() > 1 ? exampleInput.with(0, 2) : exampleInput, 0);
    Wire result = export.write(model, "", new Wire("input", input));
    return export.out.finish(input, result.name(), result.example());
  }

  private Wire write(Layer layer, String path, Wire input) {
    if (layer instanceof Sequential sequence) {
      Wire wire = input;
      for (int i = 0; i < sequence.layers().size(); i++) {
        wire = write(sequence.layers().get(i), path + i + ".", wire);
      }
      return wire;
    }
    Tensor example = layer.forward(input.example());
    return new Wire(nodes(layer, path, input), example);
  }

  private String nodes(Layer layer, String path, Wire input) {
    Map<String, Tensor> state = layer.state();
    if (layer instanceof Linear) {
      String product =
          out.node(
              "MatMul",
              input.name(),
              out.constant(path + "weight", Objects.requireNonNull(state.get("weight")).t()));
      Tensor bias = state.get("bias");
      return bias == null ? product : out.node("Add", product, out.constant(path + "bias", bias));
    }
    Optional<String> known =
        state.isEmpty()
            ? KnownFunctions.write(out, layer::forward, input.example().shape(), input.name())
            : Optional.empty();
    return known.orElseThrow(
        () ->
            new IllegalArgumentException(
                "export: layer '"
                    + path.replaceAll("\\.$", "")
                    + "' ("
                    + layer.getClass().getSimpleName()
                    + ") has no ONNX form"));
  }
}
