package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Npy;
import io.crypten4j.nn.Activation;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.onnx.OnnxExport;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests {@code --report} on inspect, infer and train. In a command line, @ is the folder. */
@Timeout(180)
@Tag("long")
class ReportTest {
  private static final String MODEL = " --model @/m.onnx --input input=@/x.npy --report @/r.html";

  @TempDir Path folder;

  private void writeModel(double weight, double input) throws IOException {
    Layer model = Sequential.of(new Linear(2, 1), Activation.relu());
    model.parameters().forEach(p -> p.set(Tensor.full(p.get().shape(), weight)));
    Files.write(folder.resolve("m.onnx"), OnnxExport.toBytes(model, Shape.of(1, 2)));
    Npy.write(Tensor.full(Shape.of(1, 2), input).plain(), folder.resolve("x.npy"));
  }

  private Output run(String line) {
    String[] words =
        Stream.of(line.split(" "))
            .map(w -> w.replace("@", folder.toString()))
            .toArray(String[]::new);
    return Output.of(() -> Crypten.run(words));
  }

  private JsonObject report() throws IOException {
    String html = Files.readString(folder.resolve("r.html"));
    String json = html.substring(html.indexOf("id=\"report\">") + 12);
    return JsonParser.parseString(json.substring(0, json.indexOf("</script>"))).getAsJsonObject();
  }

  @Test
  void inspectReportsValuesAndTheChosenLink() throws IOException {
    writeModel(2, 123.25);
    assertThat(run("inspect" + MODEL + " --rtt-ms 80 --mbit 50").status()).isZero();
    assertThat(report().getAsJsonObject("state").get("link").toString())
        .isEqualTo("{\"rttMs\":80.0,\"mbit\":50.0}");
    assertThat(report().getAsJsonObject("state").get("title").getAsString()).isEqualTo("m.onnx");
    assertThat(report().toString()).contains("[495.0]");
  }

  @Test
  void anOverflowIsBadInputAndStillLeavesItsReport() throws IOException {
    writeModel(50_000, 50_000);
    Output output = run("inspect" + MODEL);
    assertThat(output.status()).isEqualTo(2);
    assertThat(output.err()).contains("overflows").doesNotContain("internal error");
    assertThat(report().getAsJsonObject("state").get("reason").getAsString()).contains("overflows");
    assertThat(selected().getAsJsonObject("stats").get("overflow").isJsonNull()).isFalse();
  }

  @Test
  void aRealOverflowIsBadInputTooAndASimulationNamesItsNode() throws IOException {
    writeModel(50_000, 50_000);
    String infer = "infer --model @/m.onnx --input input=@/x.npy --out @/out";
    Output real = run(infer);
    assertThat(real.status()).isEqualTo(2);
    assertThat(real.err()).contains("overflowed", "simulate").doesNotContain("internal error");
    assertThat(folder.resolve("out/output.npy")).doesNotExist();
    Output simulated = run(infer + " --protocol simulate");
    assertThat(simulated.status()).isEqualTo(2);
    assertThat(simulated.err())
        .contains("matmul overflows in layer 'matmul_0'")
        .doesNotContain("noGrad", "io.crypten4j.nn", "Command.java");
  }

  private JsonObject selected() throws IOException {
    JsonObject at = report().getAsJsonObject("state").getAsJsonObject("at");
    return report()
        .getAsJsonObject("graphs")
        .getAsJsonObject(at.get("graph").getAsString())
        .getAsJsonArray("nodes")
        .get(at.get("node").getAsInt())
        .getAsJsonObject();
  }

  @ParameterizedTest
  @CsvSource({
    "inspect, 0.25, 20000, client",
    "infer --protocol simulate --out @/out, 0.25, 20000, client",
    "inspect, 20000, 0.25, owner"
  })
  void aRefusedInputIsTheReportsCauseAndItsAdviceHoldsIt(
      String command, double weight, double input, String party) throws IOException {
    writeModel(weight, input);
    Output output = run(command + MODEL + " --fractional-bits 24");
    assertThat(output.status()).isEqualTo(2);
    JsonObject state = report().getAsJsonObject("state");
    assertThat(state.get("reason").getAsString()).contains("out of range at index", "2^14");
    assertThat(output.err()).contains(state.get("reason").getAsString());
    assertThat(selected().get("op").getAsString()).isEqualTo("input of " + party);
    int bits = state.getAsJsonObject("advice").get("bits").getAsInt();
    assertThat(run(command + MODEL + " --fractional-bits " + bits).status()).isZero();
  }

  @Test
  void aRealInferenceReportsItsCostAndNoValue() throws IOException {
    writeModel(2, 123.25);
    Output output = run("infer --out @/out" + MODEL);
    assertThat(output.status()).as(output.err()).isZero();
    JsonObject summary =
        JsonParser.parseString(Files.readString(folder.resolve("out/summary.json")))
            .getAsJsonObject();
    assertThat(report().getAsJsonObject("state").getAsJsonObject("totals").get("bytes"))
        .isEqualTo(summary.get("bytes"));
    assertThat(report().toString()).contains("\"tensors\":{}").doesNotContain("\"stats\":{");
  }

  @ParameterizedTest
  @CsvSource({"simulate, true", "dealer, false"})
  void trainReportsItsSteps(String protocol, boolean hasLoss) throws IOException {
    for (String name : List.of("clinic.csv", "lab.csv")) {
      try (InputStream in = DemoCommand.class.getResourceAsStream("demo/" + name)) {
        Files.copy(in, folder.resolve(name));
      }
    }
    Output output =
        run(
            "train --data clinic=@/clinic.csv --data lab=@/lab.csv --id id --label diagnosis"
                + " --out @/out --epochs 2 --report @/r.html --protocol "
                + protocol);
    assertThat(output.status()).as(output.err()).isZero();
    JsonObject state = report().getAsJsonObject("state");
    assertThat(state.get("status").getAsString()).isEqualTo("finished");
    assertThat(state.get("steps").getAsInt()).isGreaterThan(2);
    assertThat(state.getAsJsonArray("loss").size())
        .isEqualTo(hasLoss ? state.get("steps").getAsInt() : 0);
  }

  @Test
  void badInputIsRefusedBeforeAnyWork() throws IOException {
    writeModel(1, 1);
    assertThat(run("inspect --model @/m.onnx").err()).contains("input");
    assertThat(run("inspect" + MODEL + " --mbit 0").err())
        .contains("--mbit: the rate is 0.0 Mbit/s");
    assertThat(run("inspect" + MODEL + " --rtt-ms NaN").err()).contains("the round trip is NaN");
    assertThat(run("infer --model @/m.onnx --out @/out --mbit 5").err()).contains("with --report");
    LoopbackCluster.create(List.of("a", "b"), "dealer").writeTo(folder);
    assertThat(run("infer --cluster @/cluster.conf --as a --parties 3").err())
        .contains("the cluster file has 2");
    assertThat(run("inspect --model @/m.onnx --report @").err()).contains("--report is");
  }
}
