package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Attention, bits, sequences and quantised models, against the outputs that onnx_cases.py recorded.
 */
class OnnxReferenceCasesTest {
  private static final Path CASES = Path.of("src/test/resources/onnx-cases");

  private static final double FLOATS = 1e-5;

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> plainAndAfterAnExport() throws IOException {
    return each(
        name -> {
          OnnxModel model = read(name);
          check(name, model, Tensor::of, FLOATS);
          Path exported = folder.resolve(name + ".onnx");
          OnnxExport.write(model, Shape.of(1), exported);
          check(name, OnnxModel.read(exported), Tensor::of, FLOATS);
        });
  }

  @Tag("long")
  @TestFactory
  Stream<DynamicTest> underEachProtocol() throws IOException {
    return each(
        name -> {
          checkSecret(name, Protocol.SIMULATE, 2);
          checkSecret(name, Protocol.DEALER, 2);
          checkSecret(name, Protocol.DEALER, 3);
          checkSecret(name, Protocol.THREE_PARTY, 3);
          checkSecret(name, Protocol.SPDZ2K, 2);
          // Whole models only repeat their nodes, and these sessions are slow.
          if (!name.startsWith("model-")) {
            checkSecret(name, Protocol.TWO_PARTY, 2);
          }
        });
  }

  @Tag("long")
  @TestFactory
  Stream<DynamicTest> withOnlyTheModelOrTheInputsSecret() throws IOException {
    return each(
        name ->
            Programs.run(
                mpc -> {
                  check(name, read(name), values -> Tensor.secret(mpc.party(1), () -> values));
                  OnnxModel secret = OnnxModel.secretFrom(mpc.party(0), () -> read(name));
                  check(name, secret, Tensor::of);
                  Path exported = folder.resolve(name + mpc.party(0).isSelf() + ".onnx");
                  OnnxExport.write(secret.reveal(), Shape.of(1), exported);
                  check(name, OnnxModel.read(exported), Tensor::of);
                }));
  }

  @Test
  void scalesAndZeroPointsAreNeitherDisclosedNorTrained() {
    for (String name :
        List.of(
            "model-cnn-qdq",
            "model-cnn-qoperator",
            "model-cnn-dynamic",
            "model-lstm-dynamic",
            "gemm")) {
      OnnxModel model = read(name);
      assertThat(model.disclosures().keySet())
          .as(name)
          .noneMatch(key -> key.matches(".*(scale|zero_point|quantized)"));
      assertThat(model.namedParameters().keySet())
          .as(name)
          .noneMatch(key -> key.matches(".*scale|x4"));
    }
    assertThat(read("model-masked-qdq").disclosures())
        .anySatisfy((key, value) -> assertThat(value.toDoubles()[0]).isGreaterThan(1e36));
  }

  private static Stream<DynamicTest> each(Consumer<String> test) throws IOException {
    try (Stream<Path> files = Files.list(CASES)) {
      List<String> names =
          files
              .map(file -> file.getFileName().toString())
              .filter(name -> name.endsWith(".onnx"))
              .map(name -> name.replace(".onnx", ""))
              .sorted()
              .toList();
      assertThat(names).isNotEmpty();
      return names.stream().map(name -> dynamicTest(name, () -> test.accept(name)));
    }
  }

  private static OnnxModel read(String name) {
    return OnnxModel.read(CASES.resolve(name + ".onnx"));
  }

  private static void checkSecret(String name, Protocol protocol, int parties) {
    Programs.run(
        parties,
        Settings.defaults().withProtocol(protocol),
        mpc -> {
          check(
              name,
              OnnxModel.secretFrom(mpc.party(0), () -> read(name)),
              values -> Tensor.secret(mpc.party(1), () -> values));
          return true;
        });
  }

  /** In a whole quantised model, a secret that is close to a tie may round either way. */
  private static void check(String name, OnnxModel model, Function<PlainTensor, Tensor> input) {
    check(name, model, input, name.startsWith("model-") ? 0.025 : 1e-3);
  }

  /** Reals may be off by a share of the largest one, and integers not at all. */
  private static void check(
      String name, OnnxModel model, Function<PlainTensor, Tensor> input, double share) {
    Map<String, PlainTensor> values = values(name);
    Map<String, Tensor> inputs = new HashMap<>();
    model.inputs().forEach(each -> inputs.put(each.name(), input.apply(values.get(each.name()))));
    Tensor.noGrad(() -> model.run(inputs))
        .forEach(
            (output, actual) -> {
              PlainTensor expected = values.get(output);
              assertThat(actual.shape()).as(name).isEqualTo(expected.shape());
              assertThat(actual.dtype()).as(name).isEqualTo(expected.dtype());
              if (expected.dtype() != DType.REAL) {
                assertThat(actual.reveal().toLongs()).as(name).isEqualTo(expected.toLongs());
                return;
              }

              assertThat(actual.reveal().toDoubles())
                  .as(name)
                  .containsExactly(
                      expected.toDoubles(), within(share * Tensor.of(expected).abs().max().item()));
            });
  }

  private static Map<String, PlainTensor> values(String name) {
    try {
      return GraphProto.parseFrom(Files.readAllBytes(CASES.resolve(name + ".pb")))
          .getInitializerList()
          .stream()
          .collect(Collectors.toMap(TensorProto::getName, Tensors::decode));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
