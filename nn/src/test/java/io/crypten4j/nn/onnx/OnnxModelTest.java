package io.crypten4j.nn.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import io.crypten4j.nn.onnx.internal.wire.StringStringEntryProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnnxModelTest {
  @TempDir Path folder;

  /** A graph from x to y. Each node is written as "output operator input...". */
  private static GraphProto.Builder graph(String... nodes) {
    ValueInfoProto.Builder x = ValueInfoProto.newBuilder().setName("x");
    x.getTypeBuilder().getTensorTypeBuilder().setElemType(1);
    GraphProto.Builder graph =
        GraphProto.newBuilder().addInput(x).addOutput(ValueInfoProto.newBuilder().setName("y"));
    for (String node : nodes) {
      List<String> words = List.of(node.split(" "));
      graph.addNode(
          NodeProto.newBuilder()
              .addOutput(words.get(0))
              .setOpType(words.get(1))
              .addAllInput(words.subList(2, words.size())));
    }
    return graph;
  }

  private static TensorProto reals(String name, Tensor values) {
    return Tensors.encode(name, values.plain(), 1);
  }

  private Path save(GraphProto.Builder graph) throws IOException {
    ModelProto model =
        ModelProto.newBuilder()
            .setGraph(graph)
            .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(13))
            .build();
    return Files.write(
        Files.createDirectories(folder.resolve("model")).resolve("m.onnx"), model.toByteArray());
  }

  private void assertRefused(GraphProto.Builder graph, String... words) throws IOException {
    Path file = save(graph);
    assertThatThrownBy(() -> OnnxModel.read(file))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("m.onnx")
        .hasMessageContainingAll(words);
  }

  @Test
  void malformedGraphsAreRefusedByCause() throws IOException {
    assertRefused(
        graph("a Frobnicate x", "b Relu a", "y Defrobnicate b"),
        "not supported: Defrobnicate, Frobnicate");
    assertRefused(graph("a Add x y", "y Relu a"), "cycle");
    assertRefused(graph("y Add x ghost"), "'ghost'");
    assertRefused(graph("y Relu x", "y Neg x"), "'y' twice");
    TensorProto.Builder w = TensorProto.newBuilder().setName("w").setDataType(1);
    assertRefused(
        graph("y Add x w").addInitializer(w.clone().addDims(1 << 20).addDims(1 << 20)),
        "'w'",
        "at most");
    assertRefused(graph("y Add x w").addInitializer(w.clone().addDims(1 << 27)), "'w' has 0 bytes");
  }

  @Test
  void aFileCutAnywhereIsRefused() throws IOException {
    Path file = save(graph("y Add x w").addInitializer(reals("w", Tensor.of(1, 2))));
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> OnnxModel.read(file))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("cut short");
    }
  }

  private static GraphProto.Builder external(String location) {
    return graph("y Add x w")
        .addInitializer(
            Tensors.header("w", Shape.of(2), 1).toBuilder()
                .setDataLocation(1)
                .addExternalData(
                    StringStringEntryProto.newBuilder().setKey("location").setValue(location)));
  }

  @Test
  void externalDataMustLieInTheModelsFolder() throws IOException {
    byte[] data = reals("w", Tensor.of(1, 2)).getRawData().toByteArray();
    Path outside = Files.write(folder.resolve("outside.bin"), data);
    Path file = save(external("w.bin"));
    Files.write(file.resolveSibling("w.bin"), data);
    assertThat(OnnxModel.read(file).forward(Tensor.of(10, 20)).plain().toDoubles())
        .containsExactly(11, 22);
    Files.createSymbolicLink(file.resolveSibling("link.bin"), outside);
    for (String location : List.of("../outside.bin", outside.toString(), "link.bin")) {
      assertRefused(external(location), "outside the model's folder");
    }
    Files.write(file.resolveSibling("w.bin"), new byte[7]);
    assertRefused(external("w.bin"), "8 bytes");
  }

  @Test
  void aModelAndItsDataMayBeLinksIntoOneFolder() throws IOException {
    byte[] data = reals("w", Tensor.of(1, 2)).getRawData().toByteArray();
    Path blobs = Files.createDirectories(folder.resolve("blobs"));
    Files.move(save(external("model.onnx_data")), blobs.resolve("a1"));
    Files.write(blobs.resolve("b2"), data);
    Path snapshot = Files.createDirectories(folder.resolve("snapshots/rev/onnx"));
    Path model =
        Files.createSymbolicLink(snapshot.resolve("model.onnx"), Path.of("../../../blobs/a1"));
    Path link =
        Files.createSymbolicLink(snapshot.resolve("model.onnx_data"), Path.of("../../../blobs/b2"));
    assertThat(OnnxModel.read(model).forward(Tensor.of(10, 20)).plain().toDoubles())
        .containsExactly(11, 22);

    for (Path elsewhere : List.of(folder, Files.createDirectories(blobs.resolve("below")))) {
      Files.delete(link);
      Files.createSymbolicLink(link, Files.write(elsewhere.resolve("other"), data));
      assertThatThrownBy(() -> OnnxModel.read(model))
          .hasMessageContaining("outside the model's folder");
    }
    Files.move(
        save(external("../../../blobs/b2")),
        blobs.resolve("a1"),
        StandardCopyOption.REPLACE_EXISTING);
    assertThatThrownBy(() -> OnnxModel.read(model))
        .hasMessageContaining("outside the model's folder");
  }

  @Test
  void onlySettingsAndMasksAreDisclosed() throws IOException {
    Path file =
        save(
            graph(
                    "a Mul x w",
                    "b Add a bias",
                    "c Mul b half",
                    "d Add c mask",
                    "sizes Cast floatSizes",
                    "e Reshape d sizes",
                    "y Softmax e")
                .addInitializer(reals("w", Tensor.of(1, 0)))
                .addInitializer(reals("bias", Tensor.of(0.25)))
                .addInitializer(reals("half", Tensor.scalar(0.5)))
                .addInitializer(reals("mask", Tensor.of(0, -1e4)))
                .addInitializer(reals("floatSizes", Tensor.of(2, 1))));
    OnnxModel model = OnnxModel.read(file);
    assertThat(model.disclosures()).containsOnlyKeys("mask", "floatSizes");
    Session.local(
        List.of("owner", "other"),
        mpc -> {
          OnnxModel shared = OnnxModel.secretFrom(mpc.party("owner"), () -> model);
          assertThat(shared.namedParameters())
              .containsOnlyKeys("w", "bias")
              .allSatisfy((name, weight) -> assertThat(weight.get().isSecret()).isTrue());
          assertThat(shared.disclosures()).isEqualTo(model.disclosures());
        });
  }

  @Test
  void theModelAndTheDataMayEachBeSecretOrPublic() throws IOException {
    Path file = save(graph("y Relu a", "a Mul x w").addInitializer(reals("w", Tensor.of(0.5, -2))));
    Session.local(
        List.of("owner", "other"),
        mpc -> {
          Party owner = mpc.party("owner");
          Tensor x = Tensor.of(3, 4);
          for (OnnxModel model :
              List.of(
                  OnnxModel.secretFrom(owner, () -> OnnxModel.read(file)),
                  OnnxModel.revealFrom(owner, () -> OnnxModel.read(file)))) {
            assertThat(model.forward(x).reveal().toDoubles()).containsExactly(1.5, 0);
            Optional<Map<String, PlainTensor>> outputs =
                PrivateInference.runAndReveal(
                    model, mpc.party("other"), () -> Map.of("x", x.plain()));
            assertThat(outputs)
                .isEqualTo(
                    owner.isSelf()
                        ? Optional.empty()
                        : Optional.of(Map.of("y", PlainTensor.of(1.5, 0))));
          }
        });
  }

  @Test
  void aBatchNormsTinyVarianceSurvives() throws IOException {
    Path file =
        save(
            graph("y BatchNormalization x gain shift mean variance")
                .addInitializer(reals("gain", Tensor.of(2, 1)))
                .addInitializer(reals("shift", Tensor.of(1, 0)))
                .addInitializer(reals("mean", Tensor.of(0.5, 0)))
                .addInitializer(reals("variance", Tensor.of(6e-6, 4))));
    Session.local(
        List.of("owner", "other"),
        mpc -> {
          Tensor x = Tensor.secret(mpc.party(1), () -> PlainTensor.of(new double[][] {{0.75, 3}}));
          Tensor y = OnnxModel.secretFrom(mpc.party(0), () -> OnnxModel.read(file)).forward(x);
          assertThat(y.reveal().toDoubles()).containsExactly(new double[] {126, 1.5}, within(1e-3));
        });
  }

  @Test
  void quantisedWeightsTurnSecretAndPlainWithTheModel() throws IOException {
    Path file =
        save(graph("y Mul x q").addInitializer(Tensors.encode("q", PlainTensor.ofLongs(2, -3), 3)));
    Session.local(
        List.of("owner", "other"),
        mpc -> {
          OnnxModel model = OnnxModel.read(file).secret(mpc.party("owner"));
          assertThat(model.forward(Tensor.ones(2)).isSecret()).isTrue();
          assertThatThrownBy(() -> OnnxExport.toBytes(model, Shape.of(2)))
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessageContaining("'q' is secret");
          assertThat(model.reveal().forward(Tensor.ones(2)).plain().toDoubles())
              .containsExactly(2, -3);
        });
  }
}
