package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.nn.Checkpoints;
import io.crypten4j.nn.ModelShares;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sgd;
import io.crypten4j.nn.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What 0.1.0 stored of an imported model opens. The model has weights in dead nodes, an unused one,
 * scalars, an integer table, a mask, a computed exponent and a literal with two uses.
 */
class StoredOnnxStateTest {
  private static final Path SAMPLES = Path.of("src/test/resources/formats/0.1.0/onnx");
  private static final List<String> PARTIES = List.of("clinic", "lab");

  private static OnnxModel model(Session mpc) {
    return OnnxModel.secretFrom(mpc.party(0), () -> OnnxModel.read(SAMPLES.resolve("model.onnx")));
  }

  private static Tensor output(Session mpc, OnnxModel model) {
    return model.forward(Tensor.secret(mpc.party(1), () -> Tensor.of(0.5, -1)));
  }

  @Test
  void sharesGiveTheSamePrediction() {
    Session.local(
        PARTIES,
        mpc -> {
          OnnxModel model =
              ModelShares.load(mpc, model(mpc), SAMPLES.resolve(mpc.self().name() + ".shares"));
          assertThat(model.namedParameters().keySet()).containsExactly("head", "w", "b");
          assertThat(output(mpc, model).reveal().toDoubles())
              .containsExactly(new double[] {48234.857, 48211.245}, within(0.02));
        });
  }

  @Test
  void aCheckpointResumes(@TempDir Path folder) throws IOException {
    copyCheckpoints(SAMPLES, folder);
    Session.local(
        PARTIES,
        mpc -> {
          OnnxModel model = model(mpc);
          Optimizer sgd = Sgd.of(model.parameters(), 0.25, 0.5);
          Checkpoints checkpoints = Checkpoints.open(mpc, folder.resolve(mpc.self().name()));
          assertThat(checkpoints.restore(model, sgd)).isEqualTo(1);
          output(mpc, model).sum().backward();
          sgd.step();
          assertThat(output(mpc, model).reveal().toDoubles())
              .containsExactly(new double[] {48234.405, 48210.643}, within(0.02));
        });
  }

  /** Its second parameter was a table of frequencies. */
  @Test
  void aCheckpointWithTrainedFrequenciesResumes(@TempDir Path folder) throws IOException {
    Path samples = SAMPLES.resolveSibling("onnx-frequencies");
    copyCheckpoints(samples, folder);
    Session.local(
        PARTIES,
        mpc -> {
          OnnxModel model =
              OnnxModel.secretFrom(
                  mpc.party(0), () -> OnnxModel.read(samples.resolve("model.onnx")));
          Optimizer sgd = Sgd.of(model.parameters(), 0.125, 0.5);
          assertThat(Checkpoints.open(mpc, folder.resolve(mpc.self().name())).restore(model, sgd))
              .isEqualTo(1);
          assertThat(model.namedParameters().keySet()).containsExactly("w", "b");
          assertThat(model.state().get("inv_freq").reveal().toDoubles())
              .containsExactly(1.0449371337890625, 0.0439453125);
          assertThat(sgd.state().get("1.momentum_buffer").reveal().toDoubles())
              .containsExactly(0.8775787353515625, 0.99951171875);
        });
  }

  private static void copyCheckpoints(Path samples, Path folder) throws IOException {
    for (String party : PARTIES) {
      Files.copy(
          samples.resolve(party).resolve("checkpoint-1.shares"),
          Files.createDirectory(folder.resolve(party)).resolve("checkpoint-1.shares"));
    }
  }
}
