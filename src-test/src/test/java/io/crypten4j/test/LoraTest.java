package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.nn.Adam;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sgd;
import io.crypten4j.nn.onnx.GenerationOptions;
import io.crypten4j.nn.onnx.Lora;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateGeneration;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import java.io.IOException;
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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoraTest {
  private static final Path DECODERS = Path.of("src/test/resources/decoders");
  private static final Tensor TEXT =
      Tensor.ofLongs(5, 17, 42, 90, 3, 8, 61, 2, 77, 30, 9, 55).unsqueeze(0);

  @TempDir Path folder;

  private static OnnxModel llama() {
    return OnnxModel.read(DECODERS.resolve("llama-uncached.onnx"));
  }

  /** Keys and values are the products of 16 outputs. */
  private static OnnxModel adapted(OnnxModel model) {
    return Lora.adapt(model, 2, 4, product -> product.outputs() == 16);
  }

  private static Tensor logits(OnnxModel model, Tensor text) {
    return model
        .run(Map.of("input_ids", text, "attention_mask", TEXT.ge(0)))
        .values()
        .iterator()
        .next()
        .squeeze(0);
  }

  private static List<Tensor> train(OnnxModel model, Tensor text) {
    Optimizer sgd = Sgd.of(model.parameters(), 0.05);
    List<Tensor> losses = new ArrayList<>();
    for (int step = 0; step < 3; step++) {
      sgd.zeroGrad();
      Tensor loss =
          logits(model, text).narrow(0, 0, 11).crossEntropy(text.flatten().narrow(0, 1, 11));
      loss.backward();
      sgd.step();
      losses.add(loss.detach());
    }
    return losses;
  }

  @ParameterizedTest
  @CsvSource({"llama, 1", "llama-opset23, 1", "llama-uncached, 2", "gpt2, 0"})
  void frequenciesAndTheirSinesAreNoParameters(String name, int tables) {
    OnnxModel model = OnnxModel.read(DECODERS.resolve(name + ".onnx"));
    assertThat(model.namedBuffers()).hasSize(tables);
    assertThat(model.namedParameters()).hasSize(name.equals("gpt2") ? 29 : 21);
    assertThat(model.disclosures().keySet()).noneMatch(model.namedBuffers()::containsKey);
  }

  @Test
  void aSinusoidalTableIsFixedAndFreshGainsAndBiasesAreNot() {
    Tensor angles = Tensor.arange(6).unsqueeze(1).mul(Tensor.of(1, 0.1));
    OnnxModel model =
        new OnnxGraph("a Add x places", "b Mul a gain", "c Add b bias", "d Mul c learnt", "y Sin d")
            .input("x", ElementType.FLOAT)
            .reals("places", Tensor.stack(2, angles.sin(), angles.cos()).reshape(6, 4))
            .reals("gain", Tensor.ones(4))
            .reals("bias", Tensor.zeros(4))
            .reals("learnt", Tensor.of(0.3, 2, 0.01, 1))
            .read(folder);
    assertThat(model.namedBuffers().keySet()).containsExactly("places");
  }

  @Test
  void adaptersStartAsNothingAndAloneAreTrained() throws IOException {
    OnnxModel base = llama();
    OnnxModel tuned = adapted(base);
    assertThat(Lora.products(base)).hasSize(15);
    assertThat(tuned.namedParameters().keySet())
        .hasSize(8)
        .allMatch(name -> name.matches(".*\\.lora_[AB]"));
    assertThat(logits(tuned, TEXT).plain()).isEqualTo(logits(base, TEXT).plain());

    List<Tensor> losses = train(tuned, TEXT);
    assertThat(losses.get(2).plain().item()).isLessThan(losses.get(0).plain().item() - 0.1);
    base.state()
        .forEach(
            (name, value) -> assertThat(tuned.state().get(name).plain()).isEqualTo(value.plain()));

    Path file = Files.write(folder.resolve("tuned.onnx"), OnnxExport.toBytes(tuned, TEXT.shape()));
    assertThat(logits(OnnxModel.read(file), TEXT).plain().toDoubles())
        .containsExactly(logits(tuned, TEXT).plain().toDoubles(), within(1e-4));
  }

  @Test
  void aTransposedGemmTakesAnAdapter() {
    Tensor weight = Tensor.arange(6).reshape(3, 2).mul(0.5);
    OnnxModel model =
        new OnnxGraph("y Gemm x w transB=1")
            .input("x", ElementType.FLOAT)
            .reals("w", weight)
            .read(folder);
    OnnxModel tuned = Lora.adapt(model, 1, 3, product -> product.weight().equals("w"));
    tuned.namedParameters().get("the_y.lora_A").set(Tensor.of(1, 2).unsqueeze(1));
    tuned.namedParameters().get("the_y.lora_B").set(Tensor.of(1, 0, -1).unsqueeze(0));
    assertThat(tuned.forward(Tensor.ones(1, 2)).plain().toDoubles())
        .containsExactly(9.5, 2.5, -4.5);
    assertThatThrownBy(() -> Lora.adapt(model, 1, 3, product -> false))
        .hasMessageContaining("the_y: w, 2 to 3");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSecretModelIsTunedAsThePlainOneIs(boolean atOwner) {
    double[] expected = Tensor.stack(0, train(adapted(llama()), TEXT)).plain().toDoubles();
    Session.local(
        List.of("owner", "client"),
        mpc -> {
          OnnxModel shared =
              OnnxModel.secretFrom(mpc.party(0), () -> atOwner ? adapted(llama()) : llama());
          OnnxModel tuned = atOwner ? shared : adapted(shared);
          assertThat(tuned.parameters()).hasSize(8);
          assertThat(tuned.namedBuffers().values()).allMatch(buffer -> buffer.get().isSecret());
          assertThat(
                  Tensor.stack(0, train(tuned, Tensor.secret(mpc.party(1), TEXT::plain)))
                      .reveal()
                      .toDoubles())
              .containsExactly(expected, within(5e-3));
        });
  }

  @Tag("long")
  @Test
  void aTunedDecoderGeneratesWhatItWasTaught() {
    Tensor text = Tensor.ofLongs(5, 17, 42).unsqueeze(0);
    Session.local(
        List.of("owner", "client"),
        mpc -> {
          OnnxModel model =
              OnnxModel.secretFrom(
                  mpc.party(0), () -> OnnxModel.read(DECODERS.resolve("llama.onnx")));
          OnnxModel tuned =
              Lora.adapt(model, 4, 8, product -> product.node().matches(".*(v_proj|lm_head).*"));
          Map<String, Tensor> inputs = new HashMap<>();
          tuned.inputs().forEach(input -> inputs.put(input.name(), Tensor.zeros(1, 2, 0, 8)));
          inputs.put("input_ids", Tensor.secret(mpc.party(1), text::plain));
          Optimizer adam = Adam.of(tuned.parameters(), 0.03);
          for (int step = 0; step < 10; step++) {
            adam.zeroGrad();
            tuned
                .run(inputs)
                .get("logits")
                .reshape(1, -1)
                .crossEntropy(Tensor.ofLongs(77))
                .backward();
            adam.step();
          }
          for (OnnxModel each : List.of(model, tuned)) {
            PrivateGeneration.runAndReveal(
                    each, mpc.party(1), text.plain()::toLongs, GenerationOptions.tokens(1))
                .ifPresent(tokens -> assertThat(tokens[0] == 77).isEqualTo(each.equals(tuned)));
          }
        });
  }
}
