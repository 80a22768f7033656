package io.crypten4j.federated.serving;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Small ONNX files. */
final class Models {
  static final int FLOAT = 1;
  static final int INT64 = 7;
  static final int STRING = 8;
  static final int BOOL = 9;
  static final int WIDTH = 64;

  private Models() {}

  static Path perceptron(Path folder) {
    return perceptron(folder, 1);
  }

  static Path perceptron(Path folder, int seed) {
    Random random = new Random(seed);
    return write(
        folder,
        OnnxExport.toBytes(
            Sequential.of(new Linear(WIDTH, 200, random), Tensor::relu, new Linear(200, 3, random)),
            Shape.of(1, WIDTH)));
  }

  static double[] plain(Path model, PlainTensor input) {
    return OnnxModel.read(model).forward(Tensor.of(input)).plain().toDoubles();
  }

  /** One operator that takes the input x so many times, and gives y. A size of -1 is open. */
  static Path operator(Path folder, String operator, int uses, int type, List<Integer> sizes) {
    NodeProto.Builder node = NodeProto.newBuilder().setOpType(operator).addOutput("y");
    for (int i = 0; i < uses; i++) {
      node.addInput("x");
    }
    return write(
        folder,
        GraphProto.newBuilder()
            .addInput(input("x", type, sizes))
            .addNode(node)
            .addOutput(ValueInfoProto.newBuilder().setName("y")));
  }

  /**
   * From the reals a and b to y. No sizes mean any shape. A node is its output, its operator and
   * its inputs.
   */
  static Path ofTwo(Path folder, List<Integer> a, List<Integer> b, String... nodes) {
    GraphProto.Builder graph =
        GraphProto.newBuilder().addInput(input("a", FLOAT, a)).addInput(input("b", FLOAT, b));
    graph.getInputBuilderList().stream()
        .map(input -> input.getTypeBuilder().getTensorTypeBuilder())
        .filter(type -> type.getShape().getDimCount() == 0)
        .forEach(type -> type.clearShape());
    Stream.of(nodes).forEach(line -> addNode(graph, line));
    return write(folder, graph.addOutput(ValueInfoProto.newBuilder().setName("y")));
  }

  private static String addNode(GraphProto.Builder graph, String line) {
    List<String> words = List.of(line.split(" "));
    graph
        .addNodeBuilder()
        .addOutput(words.get(0))
        .setOpType(words.get(1))
        .addAllInput(words.subList(2, words.size()));
    return words.get(0);
  }

  /**
   * From the reals x, the integers n and the bits b: squares, x or minus infinity, -n and not b.
   */
  static Path everyKindOfOutput(Path folder) {
    GraphProto.Builder graph =
        GraphProto.newBuilder()
            .addInput(input("x", FLOAT, List.of(-1, 2)))
            .addInput(input("n", INT64, List.of()))
            .addInput(input("b", BOOL, List.of(-1, 2)));
    graph
        .addInitializerBuilder()
        .setName("mask")
        .setDataType(FLOAT)
        .addFloatData(Float.NEGATIVE_INFINITY);
    for (String line :
        List.of("squares Mul x x", "masked Where b x mask", "negated Neg n", "flipped Not b")) {
      graph.addOutputBuilder().setName(addNode(graph, line));
    }
    return write(folder, graph);
  }

  /** One-hot rows y of the texts x, which must be "a" or "b". */
  static Path strictEncoder(Path folder) {
    NodeProto.Builder node =
        NodeProto.newBuilder()
            .setDomain("ai.onnx.ml")
            .setOpType("OneHotEncoder")
            .addInput("x")
            .addOutput("y");
    node.addAttributeBuilder().setName("zeros").setI(0);
    node.addAttributeBuilder()
        .setName("cats_strings")
        .addStrings(ByteString.copyFromUtf8("a"))
        .addStrings(ByteString.copyFromUtf8("b"));
    return write(
        folder,
        GraphProto.newBuilder()
            .addInput(input("x", STRING, List.of(-1, 1)))
            .addNode(node)
            .addOutput(ValueInfoProto.newBuilder().setName("y")));
  }

  /**
   * Two integers x times two others, and then a scale. Those three numbers lie in the file "data".
   */
  static Path withExternalConstants(Path folder) {
    GraphProto.Builder graph = GraphProto.newBuilder().addInput(input("x", INT64, List.of(-1, 2)));
    external(graph.addInitializerBuilder().setName("weights").setDataType(INT64).addDims(2), 0, 16);
    external(graph.addInitializerBuilder().setName("scale").setDataType(FLOAT), 16, 4);
    graph.addNodeBuilder().setOpType("Mul").addInput("x").addInput("weights").addOutput("whole");
    graph
        .addNodeBuilder()
        .setOpType("Cast")
        .addInput("whole")
        .addOutput("real")
        .addAttributeBuilder()
        .setName("to")
        .setI(FLOAT);
    graph.addNodeBuilder().setOpType("Mul").addInput("real").addInput("scale").addOutput("y");
    return write(folder, graph.addOutput(ValueInfoProto.newBuilder().setName("y")));
  }

  private static void external(TensorProto.Builder tensor, int offset, int length) {
    tensor.setDataLocation(1);
    tensor.addExternalDataBuilder().setKey("location").setValue("data");
    tensor.addExternalDataBuilder().setKey("offset").setValue(String.valueOf(offset));
    tensor.addExternalDataBuilder().setKey("length").setValue(String.valueOf(length));
  }

  private static ValueInfoProto.Builder input(String name, int type, List<Integer> sizes) {
    ValueInfoProto.Builder input = ValueInfoProto.newBuilder().setName(name);
    var shape = input.getTypeBuilder().getTensorTypeBuilder().setElemType(type).getShapeBuilder();
    for (int size : sizes) {
      var dim = shape.addDimBuilder();
      if (size >= 0) {
        dim.setDimValue(size);
      }
    }
    return input;
  }

  private static Path write(Path folder, GraphProto.Builder graph) {
    return write(
        folder,
        ModelProto.newBuilder()
            .setIrVersion(8)
            .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(17))
            .setGraph(graph)
            .build()
            .toByteArray());
  }

  private static Path write(Path folder, byte[] model) {
    try {
      return Files.write(Files.createTempFile(folder, "model", ".onnx"), model);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
