package io.crypten4j.test.fuzz;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.FunctionProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import io.crypten4j.nn.onnx.internal.wire.StringStringEntryProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.List;
import java.util.stream.Stream;

/** Small models that between them take each path of loading. */
final class OnnxSeeds {
  static final String DATA_FILE = "w.bin";

  private OnnxSeeds() {}

  static List<byte[]> all() {
    return Stream.of(
            graph("c Conv x w b", "n BatchNormalization c b b b b", "r Relu n", "y MaxPool r")
                .addInitializer(reals("w", Shape.of(2, 1, 1), 1, 2))
                .addInitializer(reals("b", Shape.of(2), 3, 4)),
            graph("i Identity b", "y BatchNormalization x b i b i")
                .addInitializer(reals("b", Shape.of(1), 3)),
            graph(
                    "m ReduceMean x a",
                    "c Sub x m",
                    "p Pow c t",
                    "v ReduceMean p a",
                    "s Add v e",
                    "r Sqrt s",
                    "y Div c r")
                .addInitializer(Tensors.encode("a", PlainTensor.ofLongs(-1), 7))
                .addInitializer(reals("t", Shape.of(), 2))
                .addInitializer(reals("e", Shape.of(), 1e-5)),
            graph("d Div x r", "e Erf d", "s Add e o", "m Mul x s", "y Mul m h")
                .addInitializer(reals("r", Shape.of(), Math.sqrt(2)))
                .addInitializer(reals("o", Shape.of(), 1))
                .addInitializer(reals("h", Shape.of(), 0.5)),
            graph("y Log s", "s ReduceSum e", "e Exp m", "m Mul x g", "g Sigmoid x"),
            graph("y Add x w").addInitializer(external("w", 2)),
            graph("y Add x w").addInitializer(reals("w", Shape.of(2, 2), 1, 0, 1, 1)),
            graph(
                    "q QuantizeLinear x s z",
                    "d DequantizeLinear q s z",
                    "w DequantizeLinear i s",
                    "y Mul d w")
                .addInitializer(reals("s", Shape.of(), 0.02))
                .addInitializer(Tensors.encode("z", PlainTensor.ofLongs(3), 2))
                .addInitializer(
                    Tensors.encode("i", PlainTensor.ofLongs(3, -2, 7), ElementType.INT4.code)),
            graph("s SplitToSequence x", "t SequenceInsert s x", "y SequenceAt t i")
                .addInitializer(Tensors.encode("i", PlainTensor.ofLongs(0), 7)),
            graph("y Twice x"),
            branches(),
            everyType())
        .map(OnnxSeeds::model)
        .toList();
  }

  private static GraphProto.Builder branches() {
    GraphProto.Builder branch = graph("k Constant", "y Reshape w k").clearInput();
    branch.addInitializer(reals("w", Shape.of(2), 0, -1e4));
    branch.getNodeBuilder(0).addAttributeBuilder().setName("value_ints").addInts(2);
    GraphProto.Builder graph = graph("c Constant", "y If c");
    graph
        .getNodeBuilder(0)
        .addAttributeBuilder()
        .setName("value")
        .setT(Tensors.header("", Shape.of(), ElementType.BOOL.code).toBuilder().addInt32Data(1));
    for (String name : List.of("then_branch", "else_branch")) {
      graph.getNodeBuilder(1).addAttribute(AttributeProto.newBuilder().setName(name).setG(branch));
    }
    return graph;
  }

  private static GraphProto.Builder everyType() {
    GraphProto.Builder graph = graph("y Concat x");
    for (ElementType type : ElementType.values()) {
      String name = "t" + type.code;
      graph.addInitializer(Tensors.encode(name, PlainTensor.ofLongs(1, 0), type.code));
      graph.getNodeBuilder(0).addInput(name);
    }
    return graph;
  }

  /** A graph from x to y. Each node is written as "output operator input...". */
  static GraphProto.Builder graph(String... nodes) {
    ValueInfoProto.Builder x = ValueInfoProto.newBuilder().setName("x");
    x.getTypeBuilder().getTensorTypeBuilder().setElemType(1).getShapeBuilder().addDimBuilder();
    GraphProto.Builder graph =
        GraphProto.newBuilder().addInput(x).addOutput(ValueInfoProto.newBuilder().setName("y"));
    Stream.of(nodes).map(OnnxSeeds::node).forEach(graph::addNode);
    return graph;
  }

  static NodeProto node(String text) {
    List<String> words = List.of(text.split(" "));
    return NodeProto.newBuilder()
        .addOutput(words.get(0))
        .setOpType(words.get(1))
        .addAllInput(words.subList(2, words.size()))
        .build();
  }

  static TensorProto reals(String name, Shape shape, double... values) {
    return Tensors.encode(name, PlainTensor.of(values, shape), ElementType.FLOAT.code);
  }

  static TensorProto external(String name, int floats) {
    return Tensors.header(name, Shape.of(floats), ElementType.FLOAT.code).toBuilder()
        .setDataLocation(1)
        .addExternalData(StringStringEntryProto.newBuilder().setKey("location").setValue(DATA_FILE))
        .addExternalData(StringStringEntryProto.newBuilder().setKey("offset").setValue("0"))
        .build();
  }

  static byte[] model(GraphProto.Builder graph) {
    FunctionProto twice =
        FunctionProto.newBuilder()
            .setName("Twice")
            .addInput("a")
            .addOutput("b")
            .addNode(node("b Add a a"))
            .build();
    return ModelProto.newBuilder()
        .setGraph(graph)
        .addAllFunctions(
            graph.getNodeList().contains(node("y Twice x")) ? List.of(twice) : List.of())
        .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(18))
        .build()
        .toByteArray();
  }
}
