package io.crypten4j.nn.onnx.internal.export;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import io.crypten4j.nn.onnx.internal.wire.TensorShapeProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import io.crypten4j.nn.spi.OnnxForm;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Builds a graph of opset 17, which runtimes since 2022 read. Methods return the name that they
 * define.
 */
final class GraphWriter implements OnnxForm.Graph {
  private static final int OPSET = 17;
  private static final int IR_VERSION = 8;

  private final GraphProto.Builder graph = GraphProto.newBuilder().setName("model");

  String node(String operator, List<String> inputs, AttributeProto... attributes) {
    String output = operator.toLowerCase(Locale.ROOT) + "_" + graph.getNodeCount();
    graph.addNode(
        NodeProto.newBuilder()
            .setOpType(operator)
            .addAllInput(inputs)
            .addOutput(output)
            .addAllAttribute(List.of(attributes)));
    return output;
  }

  @Override
  public String nodeWith(String attribute, long value, String operator, String... inputs) {
    return node(operator, List.of(inputs), integer(attribute, value));
  }

  @Override
  public String node(String operator, String... inputs) {
    return node(operator, List.of(inputs));
  }

  @Override
  public String constant(String name, Tensor values) {
    ElementType type = values.dtype() == DType.REAL ? ElementType.FLOAT : ElementType.INT64;
    graph.addInitializer(Tensors.encode(name, values.plain(), type.code));
    return name;
  }

  String scalar(double value) {
    return constant("constant_" + graph.getInitializerCount(), Tensor.scalar(value));
  }

  String integers(int... values) {
    return constant(
        "constant_" + graph.getInitializerCount(),
        Tensor.ofLongs(IntStream.of(values).asLongStream().toArray()));
  }

  static AttributeProto real(String name, double value) {
    return AttributeProto.newBuilder().setName(name).setType(1).setF((float) value).build();
  }

  static AttributeProto integer(String name, long value) {
    return AttributeProto.newBuilder().setName(name).setType(2).setI(value).build();
  }

  static AttributeProto text(String name, String value) {
    return AttributeProto.newBuilder()
        .setName(name)
        .setType(3)
        .setS(ByteString.copyFromUtf8(value))
        .build();
  }

  static AttributeProto list(String name, int... values) {
    return AttributeProto.newBuilder()
        .setName(name)
        .setType(7)
        .addAllInts(IntStream.of(values).asLongStream().boxed().toList())
        .build();
  }

  ModelProto finish(Tensor input, String last, Tensor output) {
    graph.addNode(NodeProto.newBuilder().setOpType("Identity").addInput(last).addOutput("output"));
    graph.addInput(signature("input", input)).addOutput(signature("output", output));
    return ModelProto.newBuilder()
        .setIrVersion(IR_VERSION)
        .setProducerName("CrypTen4J")
        .addOpsetImport(OperatorSetIdProto.newBuilder().setDomain("").setVersion(OPSET))
        .setGraph(graph)
        .build();
  }

  private static ValueInfoProto signature(String name, Tensor example) {
    TensorShapeProto.Builder shape = TensorShapeProto.newBuilder();
    for (int dim = 0; dim < example.dim(); dim++) {
      TensorShapeProto.Dimension.Builder size = shape.addDimBuilder();
      if (dim == 0 && example.dim() > 1) {
        size.setDimParam("batch");
      } else {
        size.setDimValue(example.size(dim));
      }
    }
    ValueInfoProto.Builder info = ValueInfoProto.newBuilder().setName(name);
    ElementType type = example.dtype() == DType.REAL ? ElementType.FLOAT : ElementType.INT64;
    info.getTypeBuilder().getTensorTypeBuilder().setElemType(type.code).setShape(shape);
    return info.build();
  }
}
