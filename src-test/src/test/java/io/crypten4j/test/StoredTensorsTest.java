package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.core.io.Npy;
import io.crypten4j.core.io.NpyTexts;
import io.crypten4j.core.io.Shares;
import io.crypten4j.core.io.Texts;
import io.crypten4j.nn.onnx.OnnxModel;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tensors and models that each release wrote still open, and give the same values. */
class StoredTensorsTest {
  @ParameterizedTest
  @CsvSource({
    "0.1.0/protocols/simulate, SIMULATE",
    "0.1.0/protocols/three-party, THREE_PARTY",
    "0.1.0/protocols/two-party, TWO_PARTY",
    "0.2.0/protocols/simulate, SIMULATE",
    "0.2.0/protocols/three-party, THREE_PARTY",
    "0.2.0/protocols/two-party, TWO_PARTY",
    "0.2.0/protocols/spdz2k, SPDZ2K",
    "0.2.0/protocols/spdz2k, DEALER"
  })
  void sharesOfEachProtocol(String sample, Protocol protocol) {
    Session.local(
        List.of("clinic", "lab", "notary").subList(0, protocol == Protocol.THREE_PARTY ? 3 : 2),
        Settings.defaults().withProtocol(protocol),
        mpc -> {
          LoadedShares loaded =
              Shares.load(mpc, Samples.at(sample).resolve(mpc.self().name() + ".shares"));
          assertThat(loaded.secret("reals").reveal().toDoubles()).containsExactly(1.5, -2.25);
          assertThat(loaded.secret("integers").reveal().toLongs()).containsExactly(-7, 1L << 40);
          assertThat(loaded.plain("plain").toDoubles()).containsExactly(Math.PI);
        });
  }

  @Test
  void npyFilesOfNumbers() {
    assertThat(Npy.read(Samples.at("0.1.0/npy/reals.npy")))
        .isEqualTo(PlainTensor.of(new double[][] {{1.5, -2.25}, {0, 1e6}}));
    assertThat(Npy.read(Samples.at("0.1.0/npy/integers.npy")))
        .isEqualTo(PlainTensor.ofLongs(-7, 1L << 40));
    assertThat(Npy.read(Samples.at("0.1.0/npy/booleans.npy")))
        .isEqualTo(PlainTensor.of(new boolean[] {true, false}, Shape.of(2)));
  }

  @Test
  void npyFileOfTexts() {
    assertThat(NpyTexts.read(Samples.at("0.2.0/texts.npy")))
        .isEqualTo(new Texts(Shape.of(2, 2), List.of("north", "", "Größe", "😀")));
  }

  /** It is a ReLU of the weights ((1, 2), (-3, 0.5)) and the bias (0.25, 1). */
  @Test
  void anExportedModel() {
    assertThat(outputs("0.1.0/exported.onnx", new double[] {1, 2})).containsExactly(5.25, 0);
  }

  /** The values are those of ONNX Runtime. */
  @Test
  void revealedModels() {
    assertThat(
            outputs(
                "0.1.0/revealed/model.onnx",
                new double[] {20, 0, 1, 0},
                new double[] {34, 1, 0, 0}))
        .containsExactly(
            new double[] {0.72431946, -0.7142639, -2.2041996, 2.1800535}, within(1e-5));
    assertThat(
            outputs(
                "0.2.0/joined/trees/model.onnx",
                new double[] {70, 1, 0, 0, 0, 1, 0, 6.5, 18800, 0.3}))
        .containsExactly(new double[] {0.00000, -2.89782}, within(1e-4));
  }

  private static double[] outputs(String model, double[]... rows) {
    return OnnxModel.read(Samples.at(model)).forward(Tensor.of(rows)).plain().toDoubles();
  }
}
