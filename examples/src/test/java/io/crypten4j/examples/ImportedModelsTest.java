package io.crypten4j.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class ImportedModelsTest {
  @TempDir Path folder;

  @Test
  void fineTuningImprovesTheLastLayerAndLeavesTheRest() throws IOException {
    assumeTrue(
        Files.isDirectory(FashionMnist.DEBIAN_FOLDER), "dataset-fashion-mnist is not installed");
    Random random = new Random(1);
    Layer untrained =
        Sequential.of(new Linear(784, 128, random), Tensor::relu, new Linear(128, 10, random));
    Path before =
        Files.write(folder.resolve("before.onnx"), OnnxExport.toBytes(untrained, Shape.of(1, 784)));
    Session.local(
        List.of("vendor", "shop"),
        mpc -> FineTune.tune(mpc, before, folder.resolve("after.onnx"), 2048, 1));

    OnnxModel after = OnnxModel.read(folder.resolve("after.onnx"));
    FashionMnist test = new FashionMnist(FashionMnist.DEBIAN_FOLDER, "t10k", 1000);
    assertThat(
            after
                .forward(Tensor.of(test.images()))
                .argmax(1)
                .eq(Tensor.of(test.labels()))
                .mean()
                .plain()
                .item())
        .isGreaterThan(0.45);
    Tensor moved =
        after.state().get("0.weight").sub(OnnxModel.read(before).state().get("0.weight"));
    assertThat(moved.abs().max().plain().item()).isLessThan(0x1p-16);
  }

  @Test
  void similarSentencesGetSimilarVectors() throws IOException {
    for (String name : List.of("all-minilm-l6-v2.onnx", "all-minilm-l6-v2-tokenizer.json")) {
      try (InputStream in = getClass().getResourceAsStream("/" + name)) {
        assumeTrue(in != null, "the model is a dependency of the long profile");
        Files.copy(in, folder.resolve(name));
      }
    }
    Tensor vectors =
        EmbedSentences.embed(
            folder,
            List.of(
                "The patient has a high fever.",
                "This person's temperature is very high.",
                "Interest rates fell today."));
    double[] cosines = vectors.matmul(vectors.select(0, 0)).plain().toDoubles();
    assertThat(cosines[0]).isBetween(0.999, 1.001);
    assertThat(cosines[1]).isGreaterThan(0.5);
    assertThat(cosines[2]).isLessThan(0.2);
  }
}
