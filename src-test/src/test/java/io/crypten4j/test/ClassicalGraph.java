package io.crypten4j.test;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import com.google.protobuf.ByteString;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import io.crypten4j.nn.onnx.internal.wire.TypeProto;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Builds a chain of {@code ai.onnx.ml} nodes on one input {@code x}, and runs it in ONNX Runtime.
 */
final class ClassicalGraph {
  static final List<String> MODES = List.of("LEQ", "LT", "GTE", "GT", "EQ", "NEQ");

  private final GraphProto.Builder graph = GraphProto.newBuilder().setName("chain");
  private final ElementType type;
  private final int width;

  ClassicalGraph(ElementType type, int width) {
    this.type = type;
    this.width = width;
    TypeProto.Tensor.Builder x =
        graph
            .addInputBuilder()
            .setName("x")
            .getTypeBuilder()
            .getTensorTypeBuilder()
            .setElemType(type.code);
    x.getShapeBuilder().addDimBuilder().setDimParam("rows");
    x.getShapeBuilder().addDimBuilder().setDimValue(width);
  }

  ClassicalGraph(int width) {
    this(ElementType.FLOAT, width);
  }

  /** Adds a node that reads the one before it. */
  ClassicalGraph then(String operator) {
    String input = graph.getNodeCount() == 0 ? "x" : last().getOutput(0);
    String name = "the_" + graph.getNodeCount();
    graph
        .addNodeBuilder()
        .setDomain("ai.onnx.ml")
        .setOpType(operator)
        .setName(name)
        .addInput(input);
    last().addAllOutput(operator.endsWith("Classifier") ? List.of("label", name) : List.of(name));
    return this;
  }

  /** Makes the input one of texts. */
  ClassicalGraph ofTexts() {
    graph.getInputBuilder(0).getTypeBuilder().getTensorTypeBuilder().setElemType(8);
    return this;
  }

  /** The name of the last node's result. */
  String result() {
    return last().getOutput(0);
  }

  /** Adds an operator of the standard's own, which reads these values. */
  ClassicalGraph standard(String operator, String... inputs) {
    then(operator).last().clearDomain().clearInput().addAllInput(List.of(inputs));
    return this;
  }

  /** Adds a constant, and gives its name. */
  String constant(PlainTensor values) {
    String name = "constant_" + graph.getInitializerCount();
    ElementType stored = values.dtype() == DType.REAL ? type : ElementType.INT64;
    graph.addInitializer(Tensors.encode(name, values, stored.code));
    return name;
  }

  /** Starts another chain at some columns of the input. */
  ClassicalGraph pick(long... columns) {
    then("ArrayFeatureExtractor")
        .last()
        .setInput(0, "x")
        .addInput(constant(PlainTensor.ofLongs(columns)));
    return this;
  }

  /** Puts the last result after an earlier one. */
  ClassicalGraph after(String earlier) {
    return standard("Concat", earlier, result()).with("axis", 1);
  }

  ClassicalGraph imputer(double fill, double replaced) {
    return then("Imputer")
        .with("imputed_value_floats", new double[] {fill})
        .with("replaced_value_float", replaced);
  }

  /** A linear regressor with the weights 1, 2, 3 and so on. */
  ClassicalGraph weighted(int columns) {
    return then("LinearRegressor")
        .with("coefficients", IntStream.rangeClosed(1, columns).asDoubleStream().toArray())
        .with("intercepts", new double[] {7});
  }

  /** Sets an attribute of the last node. */
  ClassicalGraph with(String name, Object value) {
    NodeProto.Builder node = last();
    AttributeProto.Builder attribute =
        node.getAttributeBuilderList().stream()
            .filter(each -> each.getName().equals(name))
            .findFirst()
            .orElseGet(node::addAttributeBuilder)
            .clear()
            .setName(name);
    if (value instanceof Double real) {
      attribute.setType(1).setF(real.floatValue());
    } else if (value instanceof Integer integer) {
      attribute.setType(2).setI(integer);
    } else if (value instanceof String text) {
      attribute.setType(3).setS(ByteString.copyFromUtf8(text));
    } else if (value instanceof double[] reals) {
      DoubleStream.of(reals).forEach(real -> attribute.setType(6).addFloats((float) real));
    } else if (value instanceof long[] integers) {
      LongStream.of(integers).forEach(integer -> attribute.setType(7).addInts(integer));
    } else {
      Stream.of((String[]) value)
          .forEach(text -> attribute.setType(8).addStrings(ByteString.copyFromUtf8(text)));
    }
    return this;
  }

  private NodeProto.Builder last() {
    return graph.getNodeBuilder(graph.getNodeCount() - 1);
  }

  /**
   * What random trees are drawn from.
   *
   * @param growth the chance that a node splits, but for those on one path that has the full depth
   */
  record Trees(
      int count,
      int depth,
      double growth,
      List<String> modes,
      DoubleSupplier threshold,
      DoubleSupplier weight) {}

  /** Gives the last node trees, whose leaves have a weight for each of so many scores. */
  ClassicalGraph with(Trees trees, int scores, Random random) {
    List<long[]> nodes = new ArrayList<>();
    List<String> modes = new ArrayList<>();
    List<long[]> votes = new ArrayList<>();
    for (int tree = 0; tree < trees.count(); tree++) {
      List<Integer> depths = new ArrayList<>(List.of(0));
      for (int node = 0; node < depths.size(); node++) {
        int depth = depths.get(node);
        boolean splits =
            depth < trees.depth()
                && (depths.indexOf(depth) == node || random.nextDouble() < trees.growth());
        nodes.add(
            new long[] {
              tree,
              node,
              random.nextInt(width),
              depths.size(),
              depths.size() + 1L,
              random.nextInt(2)
            });
        modes.add(
            splits ? "BRANCH_" + trees.modes().get(random.nextInt(trees.modes().size())) : "LEAF");
        depths.addAll(Collections.nCopies(splits ? 2 : 0, depth + 1));
        for (int score = 0; score < scores && !splits; score++) {
          votes.add(new long[] {tree, node, score});
        }
      }
    }
    String prefix = last().getOpType().endsWith("Classifier") ? "class_" : "target_";
    columns(
        "nodes_",
        "treeids nodeids featureids truenodeids falsenodeids missing_value_tracks_true",
        nodes);
    columns(prefix, "treeids nodeids ids", votes);
    return with("nodes_modes", modes.toArray(String[]::new))
        .with(
            "nodes_values", DoubleStream.generate(trees.threshold()).limit(nodes.size()).toArray())
        .with(
            prefix + "weights",
            DoubleStream.generate(trees.weight()).limit(votes.size()).toArray());
  }

  private void columns(String prefix, String names, List<long[]> rows) {
    List<String> all = List.of(names.split(" "));
    all.forEach(
        name ->
            with(prefix + name, rows.stream().mapToLong(row -> row[all.indexOf(name)]).toArray()));
  }

  ClassicalGraph regressor(Trees trees, int targets, Random random) {
    return then("TreeEnsembleRegressor").with("n_targets", targets).with(trees, targets, random);
  }

  /** For two classes, the leaves have one weight, as exporters write them. */
  ClassicalGraph classifier(Trees trees, Random random, long... labels) {
    return then("TreeEnsembleClassifier")
        .with("classlabels_int64s", labels)
        .with(trees, labels.length == 2 ? 1 : labels.length, random);
  }

  private byte[] bytes() {
    GraphProto.Builder whole = graph.clone();
    last().getOutputList().forEach(name -> whole.addOutputBuilder().setName(name));
    return ModelProto.newBuilder()
        .setIrVersion(8)
        .setGraph(whole)
        .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(17))
        .addOpsetImport(OperatorSetIdProto.newBuilder().setDomain("ai.onnx.ml").setVersion(3))
        .build()
        .toByteArray();
  }

  Path write(Path folder) {
    try {
      return Files.write(Files.createTempFile(folder, "model", ".onnx"), bytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  OnnxModel read(Path folder) {
    return OnnxModel.read(write(folder));
  }

  /** Several threads would add the trees up in an order that depends on the machine. */
  private static OrtSession.SessionOptions oneThread() throws OrtException {
    OrtSession.SessionOptions options = new OrtSession.SessionOptions();
    options.setIntraOpNumThreads(1);
    return options;
  }

  Map<String, PlainTensor> inOnnxRuntime(PlainTensor x) throws OrtException {
    OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    long[] shape = {x.shape().size(0), width};
    FloatBuffer floats = FloatBuffer.allocate(x.shape().numel());
    DoubleStream.of(x.toDoubles()).forEach(value -> floats.put((float) value));
    Map<String, PlainTensor> outputs = new LinkedHashMap<>();
    try (OrtSession.SessionOptions options = oneThread();
        OrtSession session = runtime.createSession(bytes(), options);
        OnnxTensor input =
            type == ElementType.FLOAT
                ? OnnxTensor.createTensor(runtime, floats.rewind(), shape)
                : OnnxTensor.createTensor(runtime, DoubleBuffer.wrap(x.toDoubles()), shape);
        OrtSession.Result result = session.run(Map.of("x", input))) {
      for (var output : result) {
        outputs.put(output.getKey(), PlainTensor.ofArray(output.getValue().getValue()));
      }
    }
    return outputs;
  }
}
