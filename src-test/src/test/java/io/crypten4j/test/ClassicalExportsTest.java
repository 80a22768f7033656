package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.cli.Crypten;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.io.Npy;
import io.crypten4j.core.io.NpyTexts;
import io.crypten4j.core.io.Texts;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.OnnxTexts;
import io.crypten4j.nn.onnx.PrivateInference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Exports of scikit-learn, XGBoost and LightGBM. {@code -Dclassical.exports=DIR} runs another
 * folder of them.
 */
class ClassicalExportsTest {
  private static final Path EXPORTS =
      Path.of(System.getProperty("classical.exports", "src/test/resources/classical"));
  private static final double TOLERANCE = 5e-4;

  static List<Path> folders() throws IOException {
    try (Stream<Path> all = Files.list(EXPORTS)) {
      return all.filter(Files::isDirectory).sorted().toList();
    }
  }

  static Stream<Setup> otherSetups() {
    return Setup.all().stream()
        .filter(
            setup ->
                setup.transport() != Setup.Transport.TLS && !setup.equals(ClassicalRuns.DEFAULT))
        .filter(
            setup ->
                setup.parties() == 2
                    || (setup.parties() == 3 && setup.protocol() != Protocol.SPDZ2K));
  }

  private static Map<String, PlainTensor> inputs(Path folder, OnnxModel model) {
    Map<String, PlainTensor> inputs = new HashMap<>();
    for (OnnxModel.Input input : model.inputs()) {
      Path file = folder.resolve("inputs/" + input.name() + ".npy");
      inputs.put(
          input.name(), input.isText() ? OnnxTexts.input(NpyTexts.read(file)) : Npy.read(file));
    }
    return inputs;
  }

  private static void assertRight(
      Path folder, BiFunction<OnnxModel, Map<String, PlainTensor>, Map<String, PlainTensor>> run) {
    OnnxModel model = OnnxModel.read(folder.resolve("model.onnx"));
    Map<String, PlainTensor> outputs = new HashMap<>(run.apply(model, inputs(folder, model)));
    Map<String, PlainTensor> expected = new HashMap<>();
    for (String name : model.outputs()) {
      Path file = folder.resolve("expected/" + name + ".npy");
      if (model.textOutputs().contains(name)) {
        Texts texts = OnnxTexts.output(Objects.requireNonNull(outputs.remove(name)));
        assertThat(texts.values()).isEqualTo(NpyTexts.read(file).values());
      } else {
        expected.put(name, Npy.read(file));
      }
    }
    ClassicalRuns.assertClose(outputs, expected, TOLERANCE);
  }

  @ParameterizedTest
  @MethodSource("folders")
  void onPlainTensors(Path folder) {
    assertRight(folder, ClassicalRuns::plain);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("folders")
  void withModelAndRowsSecret(Path folder) {
    assertRight(
        folder, (model, inputs) -> ClassicalRuns.coded(ClassicalRuns.DEFAULT, model, inputs));
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("otherSetups")
  void underEveryProtocol(Setup setup) {
    for (String name : List.of("columns-logistic", "columns-forest", "xgboost")) {
      assertRight(
          EXPORTS.resolve(name), (model, inputs) -> ClassicalRuns.coded(setup, model, inputs));
    }
    assertRight(
        EXPORTS.resolve("rotated-forest"),
        (model, inputs) -> ClassicalRuns.alreadySecret(setup, model, inputs));
  }

  @Test
  void withAPublicModel() {
    assertRight(
        EXPORTS.resolve("columns-forest"),
        (model, inputs) ->
            ClassicalRuns.DEFAULT
                .run(
                    mpc ->
                        PrivateInference.runAndReveal(
                            OnnxModel.revealFrom(mpc.party(0), () -> model),
                            mpc.party(1),
                            () -> inputs))
                .get(1)
                .orElseThrow());
  }

  @Tag("long")
  @Test
  void theCommandReadsAndWritesTexts(@TempDir Path out) throws Exception {
    Path folder = EXPORTS.resolve("columns-logistic");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(
        List.of(
            Crypten.class.getName(),
            "infer",
            "--model=" + folder.resolve("model.onnx"),
            "--out=" + out.resolve("result")));
    Stream.of("age", "pay", "kids", "city")
        .forEach(
            name ->
                command.add("--input=" + name + "=" + folder.resolve("inputs/" + name + ".npy")));
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(out.resolve("log").toFile())
            .start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES) && process.exitValue() == 0)
          .as(Files.readString(out.resolve("log")))
          .isTrue();
    } finally {
      process.destroyForcibly();
    }
    assertThat(NpyTexts.read(out.resolve("result/output_label.npy")))
        .isEqualTo(NpyTexts.read(folder.resolve("expected/output_label.npy")));
    assertThat(out.resolve("result").toFile().list((parent, name) -> name.endsWith(".npy")))
        .hasSize(2);
  }
}
