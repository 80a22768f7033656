package io.crypten4j.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class GenerateTextTest {
  private static final int VOCABULARY = 50_257;

  /** In GPT-2's vocabulary: "Hello", " world", "!" and the end of the text. */
  private static final long[] CHAIN = {15_496, 995, 0, 50_256};

  /** The model gives for each token of the chain the next. */
  @Test
  void continuesATextUpToItsEnd(@TempDir Path folder) throws IOException {
    Tensor ids = Tensor.ofLongs(CHAIN);
    Tensor rows = ids.narrow(0, 0, 3).oneHot(VOCABULARY).t();
    Tensor head = ids.narrow(0, 1, 3).oneHot(VOCABULARY);
    ModelProto.Builder model = ModelProto.newBuilder();
    model.addOpsetImportBuilder().setVersion(18);
    GraphProto.Builder graph = model.getGraphBuilder();
    graph.addInitializer(
        Tensors.encode("rows", rows.to(DType.REAL).plain(), ElementType.FLOAT.code));
    graph.addInitializer(
        Tensors.encode("head", head.to(DType.REAL).plain(), ElementType.FLOAT.code));
    graph
        .addInputBuilder()
        .setName("ids")
        .getTypeBuilder()
        .getTensorTypeBuilder()
        .setElemType(ElementType.INT64.code);
    graph.addNodeBuilder().setOpType("Gather").addInput("rows").addInput("ids").addOutput("x");
    graph.addNodeBuilder().setOpType("MatMul").addInput("x").addInput("head").addOutput("logits");
    graph.addOutputBuilder().setName("logits");
    Path file = Files.write(folder.resolve("model.onnx"), model.build().toByteArray());

    assertThat(GenerateText.continuation(file, "Hello", 4)).isEqualTo(" world!");
  }
}
