package io.crypten4j.test;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Builds small ONNX files. A node is written as "output domain.operator input...
 * attribute=value...".
 */
public final class OnnxGraph {
  public final GraphProto.Builder graph = GraphProto.newBuilder();

  private int opset = 18;

  /** The last node gives the output, and each is named "the" and its own. */
  public OnnxGraph(String... nodes) {
    for (String text : nodes) {
      List<String> words = List.of(text.split(" "));
      NodeProto.Builder node =
          graph
              .addNodeBuilder()
              .setOpType(words.get(1).substring(words.get(1).lastIndexOf('.') + 1))
              .addAllOutput(List.of(words.get(0).split(",")));
      node.setName("the_" + node.getOutput(0));
      if (words.get(1).contains(".")) {
        node.setDomain(words.get(1).substring(0, words.get(1).lastIndexOf('.')));
      }
      for (String word : words.subList(2, words.size())) {
        if (word.contains("=")) {
          node.addAttribute(attribute(word.split("=", 2)[0], word.split("=", 2)[1]));
        } else {
          node.addInput(word.equals("-") ? "" : word);
        }
      }
    }
    graph.addOutputBuilder().setName(graph.getNode(nodes.length - 1).getOutput(0));
  }

  private static AttributeProto.Builder attribute(String name, String value) {
    AttributeProto.Builder attribute = AttributeProto.newBuilder().setName(name);
    if (value.matches("[-\\d,]+")) {
      List<Long> numbers = Stream.of(value.split(",")).map(Long::valueOf).toList();
      return attribute.setI(numbers.get(0)).addAllInts(numbers);
    }
    return value.matches("[-\\d.e]+")
        ? attribute.setF(Float.parseFloat(value))
        : attribute.setS(ByteString.copyFromUtf8(value));
  }

  public OnnxGraph opset(int version) {
    opset = version;
    return this;
  }

  public OnnxGraph input(String name, ElementType type) {
    graph
        .addInputBuilder()
        .setName(name)
        .getTypeBuilder()
        .getTensorTypeBuilder()
        .setElemType(type.code);
    return this;
  }

  OnnxGraph constant(String name, ElementType type, Tensor values) {
    graph.addInitializer(Tensors.encode(name, values.plain(), type.code));
    return this;
  }

  public OnnxGraph reals(String name, Tensor values) {
    return constant(name, ElementType.FLOAT, values);
  }

  public OnnxGraph real(String name, double value) {
    return reals(name, Tensor.scalar(value));
  }

  public OnnxGraph integers(String name, long... values) {
    return constant(name, ElementType.INT64, Tensor.ofLongs(values));
  }

  public OnnxGraph integer(String name, long value) {
    return constant(name, ElementType.INT64, Tensor.ofLongs(value).reshape());
  }

  /** Adds an attribute to the node with this output. */
  OnnxGraph with(String output, String name, Consumer<AttributeProto.Builder> value) {
    graph.getNodeBuilderList().stream()
        .filter(node -> node.getOutput(0).equals(output))
        .forEach(node -> value.accept(node.addAttributeBuilder().setName(name)));
    return this;
  }

  OnnxGraph with(String output, String name, OnnxGraph subgraph) {
    return with(output, name, attribute -> attribute.setG(subgraph.graph));
  }

  OnnxModel read(Path folder) {
    return OnnxModel.read(write(folder));
  }

  public Path write(Path folder) {
    ModelProto model =
        ModelProto.newBuilder()
            .setGraph(graph)
            .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(opset))
            .build();
    try {
      return Files.write(Files.createTempFile(folder, "model", ".onnx"), model.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
