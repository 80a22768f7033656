package io.crypten4j.nn.onnx.internal.export;

import static io.crypten4j.nn.onnx.internal.export.GraphWriter.integer;
import static io.crypten4j.nn.onnx.internal.export.GraphWriter.list;
import static io.crypten4j.nn.onnx.internal.export.GraphWriter.real;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.BatchNorm;
import io.crypten4j.nn.Conv;
import io.crypten4j.nn.Embedding;
import io.crypten4j.nn.Flatten;
import io.crypten4j.nn.GroupNorm;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.LayerNorm;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.MultiheadAttention;
import io.crypten4j.nn.PRelu;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.TransformerEncoderLayer;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.spi.OnnxForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes layers as nodes. An example tensor travels along, to give each layer's input shape. */
public final class LayerExport {
  /** A value in the graph, and an example of it. */
  private record Wire(String name, Tensor example) {}

  private final GraphWriter out = new GraphWriter();

  private LayerExport() {}

  public static ModelProto model(Layer model, Shape exampleInput) {
    LayerExport export = new LayerExport();
    // With one row, a reshape that mixes the rows would look like one that keeps them.
    Shape shape = exampleInput.rank() > 1 ? exampleInput.with(0, 2) : exampleInput;
    Tensor input = Tensor.full(shape, 0).to(takesIndices(model) ? DType.INT : DType.REAL);
    Wire result = export.write(model, "", new Wire("input", input));
    return export.out.finish(input, result.name(), result.example());
  }

  private static boolean takesIndices(Layer layer) {
    return layer instanceof Embedding
        || (layer instanceof Sequential sequence
            && sequence.layers().stream().limit(1).anyMatch(LayerExport::takesIndices));
  }

  private Wire write(Layer layer, String path, Wire input) {
    if (layer instanceof Sequential sequence) {
      Wire wire = input;
      for (int i = 0; i < sequence.layers().size(); i++) {
        wire = write(sequence.layers().get(i), path + i + ".", wire);
      }
      return wire;
    }
    Runnable restoreModes = modesOf(layer);
    try {
      Tensor example = layer.eval().forward(input.example());
      if (layer instanceof OnnxForm form) {
        OnnxForm.Inner inner = (part, x, like) -> write(part, path, new Wire(x, like)).name();
        return new Wire(form.write(out, input.name(), inner), example);
      }
      Optional<String> name =
          withWeights(layer, path, input).or(() -> withoutWeights(layer, input, example.shape()));
      return new Wire(
          name.orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "export: layer '"
                          + path.replaceAll("\\.$", "")
                          + "' ("
                          + layer.getClass().getSimpleName()
                          + ") has no ONNX form")),
          example);
    } finally {
      restoreModes.run();
    }
  }

  /** Brings back the present mode of a layer, and of each inside it, which may differ. */
  private static Runnable modesOf(Layer layer) {
    boolean training = layer.isTraining();
    List<Runnable> inner = layer.children().values().stream().map(LayerExport::modesOf).toList();
    return () -> {
      layer.train(training);
      inner.forEach(Runnable::run);
    };
  }

  private Optional<String> withWeights(Layer layer, String path, Wire input) {
    String x = input.name();
    Shape shape = input.example().shape();
    Map<String, Tensor> state = layer.state();
    BiFunction<String, Tensor, String> weight =
        (name, otherwise) -> out.constant(path + name, state.getOrDefault(name, otherwise));
    Function<String, Tensor> required = name -> Objects.requireNonNull(state.get(name));
    if (layer instanceof Linear) {
      return Optional.of(linear(x, path, required.apply("weight"), state.get("bias")));
    } else if (layer instanceof Conv conv) {
      List<String> inputs = new ArrayList<>(List.of(x));
      state.forEach((name, values) -> inputs.add(out.constant(path + name, values)));
      return Optional.of(SpatialExport.convolution(out, conv, inputs));
    } else if (layer instanceof Embedding) {
      return Optional.of(
          out.node("Gather", out.constant(path + "weight", required.apply("weight")), x));
    } else if (layer instanceof PRelu) {
      Tensor slopes = required.apply("weight");
      return Optional.of(
          out.node(
              "PRelu",
              x,
              out.constant(
                  path + "weight", slopes.numel() == 1 ? slopes : perChannel(slopes, shape))));
    } else if (layer instanceof BatchNorm norm) {
      Tensor ones = Tensor.ones(shape.size(1));
      List<String> inputs =
          List.of(
              x,
              weight.apply("weight", ones),
              weight.apply("bias", ones.mul(0)),
              weight.apply("running_mean", ones),
              weight.apply("running_var", ones));
      return Optional.of(out.node("BatchNormalization", inputs, real("epsilon", norm.epsilon())));
    } else if (layer instanceof LayerNorm norm) {
      Tensor ones = Tensor.full(norm.normalizedShape(), 1);
      List<String> inputs =
          List.of(x, weight.apply("weight", ones), weight.apply("bias", ones.mul(0)));
      return Optional.of(
          out.node(
              "LayerNormalization",
              inputs,
              real("epsilon", norm.epsilon()),
              integer("axis", -ones.dim())));
    } else if (layer instanceof GroupNorm norm) {
      return Optional.of(groupNorm(norm, path, input));
    } else if (layer instanceof MultiheadAttention attention) {
      return Optional.of(attention(attention, path, input, false));
    }
    return layer instanceof TransformerEncoderLayer encoder
        ? Optional.of(encoder(encoder, path, input))
        : Optional.empty();
  }

  private Optional<String> withoutWeights(Layer layer, Wire input, Shape result) {
    Shape shape = input.example().shape();
    if (!layer.state().isEmpty()) {
      return Optional.empty();
    }
    if (layer instanceof Flatten) {
      return Optional.of(out.node("Reshape", input.name(), out.integers(withFreeBatch(result))));
    }
    return SpatialExport.withoutWeights(out, layer, input.name(), shape, result)
        .or(() -> FunctionExport.write(out, layer, shape, input.name()));
  }

  private static int[] withFreeBatch(Shape shape) {
    int[] sizes = shape.toArray();
    sizes[0] = -1;
    return sizes;
  }

  private static Tensor perChannel(Tensor values, Shape input) {
    return values.reshape(IntStream.range(1, input.rank()).map(dim -> dim == 1 ? -1 : 1).toArray());
  }

  private String linear(String x, String path, Tensor weight, @Nullable Tensor bias) {
    String product = out.node("MatMul", x, out.constant(path + "weight", weight.t()));
    return bias == null ? product : out.node("Add", product, out.constant(path + "bias", bias));
  }

  private String groupNorm(GroupNorm norm, String path, Wire input) {
    Shape shape = input.example().shape();
    Tensor ones = Tensor.ones(norm.groups());
    List<String> inputs =
        List.of(
            out.node("Reshape", input.name(), out.integers(0, norm.groups(), -1)),
            out.constant(path + "ones", ones),
            out.constant(path + "zeros", ones.mul(0)));
    String y =
        out.node(
            "Reshape",
            out.node("InstanceNormalization", inputs, real("epsilon", norm.epsilon())),
            out.integers(withFreeBatch(shape)));
    for (Map.Entry<String, Tensor> entry : norm.state().entrySet()) {
      y =
          out.node(
              entry.getKey().equals("weight") ? "Mul" : "Add",
              y,
              out.constant(path + entry.getKey(), perChannel(entry.getValue(), shape)));
    }
    return y;
  }

  private String attention(MultiheadAttention attention, String path, Wire input, boolean causal) {
    Shape shape = input.example().shape();
    int positions = shape.size(-2);
    int features = attention.features();
    Map<String, Tensor> state = attention.state();
    Tensor bias = state.get("in_proj_bias");
    List<String> heads = new ArrayList<>();
    for (int part = 0; part < 3; part++) {
      Tensor weight =
          Objects.requireNonNull(state.get("in_proj_weight")).narrow(0, part * features, features);
      String projected =
          linear(
              input.name(),
              path + "qkv".charAt(part) + "_proj.",
              weight,
              bias == null ? null : bias.narrow(0, part * features, features));
      String split =
          out.node(
              "Reshape",
              projected,
              out.integers(-1, positions, attention.heads(), features / attention.heads()));
      heads.add(
          out.node(
              "Transpose",
              List.of(split),
              part == 1 ? list("perm", 0, 2, 3, 1) : list("perm", 0, 2, 1, 3)));
    }
    String scores =
        out.node(
            "Div",
            out.node("MatMul", heads.get(0), heads.get(1)),
            out.scalar(Math.sqrt((double) features / attention.heads())));
    if (causal) {
      scores =
          out.node(
              "Add",
              scores,
              out.constant(
                  path + "mask",
                  Tensor.full(Shape.of(positions, positions), Double.NEGATIVE_INFINITY).triu(1)));
    }
    String mixed =
        out.node(
            "Transpose",
            List.of(out.node("MatMul", out.node("Softmax", scores), heads.get(2))),
            list("perm", 0, 2, 1, 3));
    Wire merged =
        new Wire(out.node("Reshape", mixed, out.integers(withFreeBatch(shape))), input.example());
    return child(attention, "out_proj", path, merged).name();
  }

  private String encoder(TransformerEncoderLayer encoder, String path, Wire input) {
    MultiheadAttention attention =
        (MultiheadAttention) Objects.requireNonNull(encoder.children().get("self_attn"));
    Wire attended =
        residual(
            encoder,
            "norm1",
            path,
            input,
            x -> attention(attention, path + "self_attn.", x, encoder.options().causal()));
    return residual(
            encoder,
            "norm2",
            path,
            attended,
            x ->
                child(
                        encoder,
                        "linear2",
                        path,
                        child(encoder, "activation", path, child(encoder, "linear1", path, x)))
                    .name())
        .name();
  }

  private Wire residual(
      TransformerEncoderLayer encoder,
      String norm,
      String path,
      Wire x,
      Function<Wire, String> block) {
    boolean first = encoder.options().normFirst();
    Wire sum =
        new Wire(
            out.node("Add", x.name(), block.apply(first ? child(encoder, norm, path, x) : x)),
            x.example());
    return first ? sum : child(encoder, norm, path, sum);
  }

  private Wire child(Layer parent, String name, String path, Wire input) {
    return write(Objects.requireNonNull(parent.children().get(name)), path + name + ".", input);
  }
}
