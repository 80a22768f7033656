package io.crypten4j.federated.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.Npy;
import io.crypten4j.core.io.NpyTexts;
import io.crypten4j.core.io.Texts;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.nn.onnx.OnnxTexts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassicalServingTest {
  static final Path MODELS = Path.of("../src-test/src/test/resources/classical").toAbsolutePath();

  static LoopbackRoster roster() {
    return LoopbackRoster.create(List.of("owner", "helper"), "dealer", List.of("client"));
  }

  static LocalService serve(LoopbackRoster local, String name) {
    ServedModel model = ServedModel.of(MODELS.resolve(name + "/model.onnx"));
    return LocalService.start(
        local,
        name.startsWith("columns") ? model.withRange(new InputRange(-1e9, 1e9)) : model,
        ServerOptions.forJob("job"));
  }

  /** Compares an output's file with ONNX Runtime's. */
  static void assertExpected(String model, String output, Path file) {
    Path expected = MODELS.resolve(model + "/expected/" + output + ".npy");
    if (output.endsWith("label") && !model.equals("columns-forest")) {
      assertThat(NpyTexts.read(file)).isEqualTo(NpyTexts.read(expected));
    } else {
      assertThat(Npy.read(file).toDoubles())
          .containsExactly(Npy.read(expected).toDoubles(), within(1e-3));
    }
  }

  @Test
  void anOwnerIsKnownByIntegersAndScalesInOtherFiles(@TempDir Path folder) throws IOException {
    MemberKey key = roster().key("owner");
    Path file = Models.withExternalConstants(folder);
    ServedModel served = ServedModel.of(file).withRange(new InputRange(0, 1));
    List<ByteString> tags = new ArrayList<>();
    for (double[] numbers : new double[][] {{3, 0.5}, {3, 0.5}, {4, 0.5}, {3, 0.75}}) {
      ByteBuffer data =
          ByteBuffer.allocate(2 * Long.BYTES + Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      Files.write(
          file.resolveSibling("data"),
          data.putLong(2).putLong((long) numbers[0]).putFloat((float) numbers[1]).array());
      tags.add(Ownership.of(served, key, ServerOptions.forJob("job"), null).offer().getModelTag());
    }
    assertThat(tags.get(0)).isEqualTo(tags.get(1));
    assertThat(tags.subList(1, 4)).doesNotHaveDuplicates();
  }

  /** The rows have texts, missing cells and values on thresholds. Trees alone need no range. */
  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"columns-forest", "columns-logistic", "lightgbm"})
  @SuppressWarnings("try")
  void answersAsOnnxRuntimeDoes(String name, @TempDir Path folder) {
    LoopbackRoster local = roster();
    try (LocalService service = serve(local, name);
        InferenceClient client =
            InferenceClient.connect(
                local.roster(), local.key("client"), ClientOptions.forJob("job"))) {
      Map<String, PlainTensor> inputs = new HashMap<>();
      for (String input : client.ranges().keySet()) {
        Path file = MODELS.resolve(name + "/inputs/" + input + ".npy");
        inputs.put(
            input,
            client.textInputs().contains(input)
                ? OnnxTexts.input(NpyTexts.read(file))
                : Npy.read(file));
      }
      Map<String, PlainTensor> outputs = client.query(inputs);
      assertThat(outputs.keySet()).hasSize(2).containsExactlyElementsOf(client.outputs());
      outputs.forEach(
          (output, values) -> {
            Path file = folder.resolve(output);
            if (client.textOutputs().contains(output)) {
              NpyTexts.write(OnnxTexts.output(values), file);
            } else {
              Npy.write(values, file);
            }
            assertExpected(name, output, file);
          });
      if (name.equals("columns-logistic")) {
        inputs.put("pay", Tensor.of(inputs.get("pay")).mul(0).add(2e9).plain());
        assertThatThrownBy(() -> client.query(inputs))
            .hasMessageContaining("'pay' is out of range");
      }
    }
  }

  @Tag("long")
  @Test
  @SuppressWarnings("try")
  void aRowThatTheModelRejectsFailsItsQueryAlone(@TempDir Path folder) {
    LoopbackRoster local = roster();
    try (LocalService service =
            LocalService.start(
                local, ServedModel.of(Models.strictEncoder(folder)), ServerOptions.forJob("job"));
        InferenceClient client =
            InferenceClient.connect(
                local.roster(), local.key("client"), ClientOptions.forJob("job"))) {
      assertThatThrownBy(() -> client.query(Map.of("x", OnnxTexts.input(Texts.column("b", "c")))))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("the row at index 1");
      assertThat(client.query(Map.of("x", OnnxTexts.input(Texts.column("b")))).get("y").toDoubles())
          .containsExactly(0, 1);
    }
  }
}
