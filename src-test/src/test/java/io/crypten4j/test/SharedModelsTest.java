package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.cli.Crypten;
import io.crypten4j.core.io.Npy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real models through {@code crypten infer}, as three processes, against ONNX Runtime's outputs.
 */
class SharedModelsTest {
  private static final Path MODELS = Path.of("../../shared/models");

  @TempDir Path out;

  private record Outputs(Tensor got, Tensor expected) {
    double error() {
      assertThat(got.shape()).isEqualTo(expected.shape());
      return got.sub(expected).abs().max().plain().item();
    }
  }

  private Outputs infer(String name, Path model, String... flags) throws Exception {
    Path folder = MODELS.resolve(name);
    assumeTrue(Files.isDirectory(folder), "the reference models are not beside the checkout");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                Crypten.class.getName()));
    command.addAll(
        List.of(
            "infer",
            "--model=" + (model == null ? folder.resolve("model.onnx") : model),
            "--out=" + out));
    command.addAll(List.of(flags));
    files(folder.resolve("inputs"))
        .forEach(
            file ->
                command.add(
                    "--input=" + file.getFileName().toString().replace(".npy", "=") + file));
    Path log = out.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().put("CRYPTEN_JAVA_OPTS", "-Xmx2g");
    Process process = builder.start();
    try {
      assertThat(process.waitFor(15, TimeUnit.MINUTES)).isTrue();
      assertThat(process.exitValue()).as(Files.readString(log)).isZero();
    } finally {
      process.destroyForcibly();
    }
    assertThat(out.resolve("summary.json")).content().contains("rounds", "bytes", "seconds");
    Path expected = files(folder.resolve("expected")).get(0);
    return new Outputs(
        Tensor.of(Npy.read(out.resolve(expected.getFileName()))), Tensor.of(Npy.read(expected)));
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  @Test
  @Tag("long")
  void encoder() throws Exception {
    assertThat(infer("encoder", null).error()).isLessThan(0.005);
  }

  @Test
  @Tag("long")
  void lenet() throws Exception {
    assertThat(infer("lenet", null).error()).isLessThan(0.01);
    assertThat(infer("lenet", null, "--public-model", "--parties=3").error()).isLessThan(0.01);
  }

  @Test
  @Tag("long")
  void shufflenet() throws Exception {
    Outputs logits = infer("shufflenet", null);
    assertThat(logits.error()).isLessThan(0.05);
    assertThat(logits.got().argmax(1).plain()).isEqualTo(logits.expected().argmax(1).plain());
  }

  @Test
  @Tag("long")
  void minilm() throws Exception {
    Path model = out.resolve("minilm.onnx");
    try (InputStream in = getClass().getResourceAsStream("/all-minilm-l6-v2.onnx")) {
      assumeTrue(in != null, "the model is a dependency of the long profile");
      Files.copy(in, model);
    }
    Outputs tokens = infer("minilm", model);
    Tensor padding = Tensor.of(Npy.read(MODELS.resolve("minilm/inputs/attention_mask.npy"))).eq(0);
    assertThat(
            tokens
                .got()
                .cosineSimilarity(tokens.expected(), 2)
                .maskedFill(padding, 1)
                .min()
                .plain()
                .item())
        .isGreaterThanOrEqualTo(0.9999);
  }
}
