package io.crypten4j.benchmarks;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import io.crypten4j.nn.onnx.internal.wire.TypeProto;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * One step of GPT-2 small with its cache and random weights, in the operators that PyTorch exports.
 */
final class Gpt2Graph {
  static final int VOCABULARY = 50_257;
  private static final int WIDTH = 768;
  private static final int HEADS = 12;
  private static final int LAYERS = 12;
  private static final int POSITIONS = 1024;

  static final Tensor EMPTY_CACHE = Tensor.zeros(1, HEADS, 0, WIDTH / HEADS);

  private final GraphProto.Builder graph = GraphProto.newBuilder();
  private final Random random = new Random(1);

  private Gpt2Graph() {
    String ids = input("input_ids", ElementType.INT64, 1, -1);
    String positions = input("position_ids", ElementType.INT64, 1, -1);
    String keys =
        node(
            "Range",
            integer(0),
            size(input("attention_mask", ElementType.INT64, 1, -1)),
            integer(1));
    String visible = node("LessOrEqual", keys, node("Unsqueeze", positions, integers(2)));
    String mask = node("Where", visible, real(0), real(Double.NEGATIVE_INFINITY));
    String words = weight(0, VOCABULARY, WIDTH);
    String x =
        node(
            "Add",
            node("Gather", words, ids),
            node("Gather", weight(0, POSITIONS, WIDTH), positions));
    for (int layer = 0; layer < LAYERS; layer++) {
      x = node("Add", x, attention(norm(x), mask, layer));
      x = node("Add", x, linear(gelu(linear(norm(x), WIDTH, 4 * WIDTH)), 4 * WIDTH, WIDTH));
    }
    node("MatMul", norm(x), node("Transpose", words));
    last().setOutput(0, output("logits"));
  }

  static void write(Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      ModelProto.newBuilder()
          .setGraph(new Gpt2Graph().graph)
          .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(18))
          .build()
          .writeTo(out);
    }
  }

  private String attention(String x, String mask, int layer) {
    String all = linear(x, WIDTH, 3 * WIDTH);
    String scale = real(Math.pow(WIDTH / (double) HEADS, -0.25));
    String keys = cached(heads(all, 1), "past_key." + layer);
    String values = cached(heads(all, 2), "past_value." + layer);
    String scores =
        node(
            "MatMul",
            node("Mul", heads(all, 0), scale),
            node("Mul", transposed(keys, 0, 1, 3, 2), scale));
    String weights = node("Softmax", node("Add", scores, mask));
    with("axis", -1);
    String guarded = node("Where", node("IsNaN", weights), real(0), weights);
    return linear(transposed(node("MatMul", guarded, values), 0, 2, 1, 3), WIDTH, WIDTH);
  }

  private String heads(String all, int part) {
    String own =
        node(
            "Slice",
            all,
            integers((long) part * WIDTH),
            integers((part + 1L) * WIDTH),
            integers(2));
    return transposed(node("Reshape", own, integers(1, -1, HEADS, WIDTH / HEADS)), 0, 2, 1, 3);
  }

  private String cached(String fresh, String name) {
    String present =
        node("Concat", input(name, ElementType.FLOAT, 1, HEADS, -1, WIDTH / HEADS), fresh);
    with("axis", 2);
    return output(present);
  }

  private String gelu(String x) {
    String cubic = node("Add", x, node("Mul", node("Pow", x, real(3)), real(0.044715)));
    String gate =
        node("Add", node("Tanh", node("Mul", cubic, real(Math.sqrt(2 / Math.PI)))), real(1));
    return node("Mul", node("Mul", x, real(0.5)), gate);
  }

  private String norm(String x) {
    return node("LayerNormalization", x, weight(1, WIDTH), weight(0, WIDTH));
  }

  private String linear(String x, int in, int out) {
    String rows =
        node("Gemm", node("Reshape", x, integers(-1, in)), weight(0, in, out), weight(0, out));
    return node("Reshape", rows, integers(1, -1, out));
  }

  private String size(String row) {
    return node("Gather", node("Shape", row), integer(1));
  }

  private String transposed(String x, long... order) {
    String result = node("Transpose", x);
    LongStream.of(order).forEach(last().addAttributeBuilder().setName("perm")::addInts);
    return result;
  }

  private String node(String operator, String... inputs) {
    String name = operator + graph.getNodeCount();
    graph.addNodeBuilder().setOpType(operator).addAllInput(List.of(inputs)).addOutput(name);
    return name;
  }

  private NodeProto.Builder last() {
    return graph.getNodeBuilder(graph.getNodeCount() - 1);
  }

  private void with(String attribute, long value) {
    last().addAttributeBuilder().setName(attribute).setI(value);
  }

  /** Normal around a mean, with the deviation that GPT-2's training starts from. */
  private String weight(double mean, int... sizes) {
    Shape shape = Shape.of(sizes);
    double[] values =
        DoubleStream.generate(() -> mean + 0.02 * random.nextGaussian())
            .limit(shape.numel())
            .toArray();
    return constant(Tensor.of(values, shape), ElementType.FLOAT);
  }

  private String real(double value) {
    return constant(Tensor.scalar(value), ElementType.FLOAT);
  }

  private String integer(long value) {
    return constant(Tensor.ofLongs(value).squeeze(0), ElementType.INT64);
  }

  private String integers(long... values) {
    return constant(Tensor.ofLongs(values), ElementType.INT64);
  }

  private String constant(Tensor values, ElementType type) {
    String name = "constant" + graph.getInitializerCount();
    graph.addInitializer(Tensors.encode(name, values.plain(), type.code));
    return name;
  }

  private String input(String name, ElementType type, int... sizes) {
    TypeProto.Tensor.Builder tensor =
        graph.addInputBuilder().setName(name).getTypeBuilder().getTensorTypeBuilder();
    IntStream.of(sizes)
        .forEach(
            size ->
                tensor.setElemType(type.code).getShapeBuilder().addDimBuilder().setDimValue(size));
    return name;
  }

  private String output(String name) {
    graph.addOutputBuilder().setName(name);
    return name;
  }
}
