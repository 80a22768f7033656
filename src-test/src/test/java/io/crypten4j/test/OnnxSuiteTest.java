package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The ONNX standard's cases between two parties, one with the model and one with the inputs. {@code
 * -Donnx.suite=DIR} runs another folder of cases.
 */
class OnnxSuiteTest {
  private static final String SHARED = "../shared/";
  private static final double ABSOLUTE = 2e-3;
  private static final double RELATIVE = 1e-3;

  /** Reals and 8-bit integers are secret, unless they are settings. */
  @TestFactory
  Stream<DynamicTest> cases() throws IOException {
    return cases(System.getProperty("onnx.suite", SHARED + "onnx-suite"), false);
  }

  /** The cases of the operators that release 0.1.0 lacks. */
  @TestFactory
  Stream<DynamicTest> moreCases() throws IOException {
    return System.getProperty("onnx.suite") == null
        ? cases(SHARED + "onnx-suite-more", false)
        : Stream.of();
  }

  /** Token ids and masks are as private as reals. Asked for by {@code -Donnx.integers=secret}. */
  @TestFactory
  Stream<DynamicTest> integersSecretToo() throws IOException {
    boolean wanted =
        System.getProperty("onnx.suite") == null
            || "secret".equals(System.getProperty("onnx.integers"));
    return wanted
        ? cases(System.getProperty("onnx.suite", SHARED + "onnx-suite"), true)
        : Stream.of();
  }

  private static Stream<DynamicTest> cases(String given, boolean allSecret) throws IOException {
    // Maven runs a module's tests in its folder, and the user names a folder from the project's.
    Path fromProject = Path.of("..").resolve(given);
    assumeTrue(
        System.getProperty("onnx.suite") != null || Files.isDirectory(fromProject),
        "the standard's cases are not beside the checkout");
    Path suite = Files.isDirectory(fromProject) ? fromProject : Path.of(given);
    List<Path> folders =
        list(suite, ".*").stream()
            .filter(folder -> Files.exists(folder.resolve("model.onnx")))
            .toList();
    assertThat(folders).as("the cases in %s", suite).isNotEmpty();
    return folders.stream()
        .map(folder -> dynamicTest(folder.getFileName().toString(), () -> run(folder, allSecret)));
  }

  private static List<Path> list(Path folder, String names) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> Pattern.matches(names, file.getFileName().toString()))
          .sorted()
          .toList();
    }
  }

  private static void run(Path folder, boolean allSecret) throws IOException {
    List<Path> sets = list(folder, "test_data_set_\\d+");
    assertThat(sets).as("the data of %s", folder).isNotEmpty();
    for (Path set : sets) {
      List<TensorProto> inputs = tensors(set, "input");
      List<PlainTensor> expected = tensors(set, "output").stream().map(Tensors::decode).toList();
      Map<String, List<PlainTensor>> results;
      try {
        results =
            Session.localResults(
                List.of("owner", "client"),
                Settings.defaults(),
                mpc -> infer(mpc, folder.resolve("model.onnx"), inputs, allSecret));
      } catch (RuntimeException e) {
        throw new AssertionError(folder.getFileName() + ": " + e.getMessage(), e);
      }
      for (List<PlainTensor> outputs : results.values()) {
        assertThat(outputs).as("%s", folder.getFileName()).hasSameSizeAs(expected);
        for (int i = 0; i < outputs.size(); i++) {
          assertClose(folder.getFileName() + ", output " + i, outputs.get(i), expected.get(i));
        }
      }
    }
  }

  private static List<TensorProto> tensors(Path set, String kind) throws IOException {
    List<TensorProto> tensors = new ArrayList<>();
    for (int i = 0; Files.exists(set.resolve(kind + "_" + i + ".pb")); i++) {
      tensors.add(TensorProto.parseFrom(Files.readAllBytes(set.resolve(kind + "_" + i + ".pb"))));
    }
    return tensors;
  }

  private static List<PlainTensor> infer(
      Session mpc, Path file, List<TensorProto> values, boolean allSecret) {
    OnnxModel model = OnnxModel.secretFrom(mpc.party(0), () -> OnnxModel.read(file));
    List<OnnxModel.Input> declared = model.inputs();
    assertThat(declared).hasSameSizeAs(values);
    Map<String, Tensor> inputs = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      OnnxModel.Input input = declared.get(i);
      PlainTensor value = Tensors.decode(values.get(i));
      boolean quantized =
          value.dtype() == DType.INT && ElementType.of(values.get(i).getDataType()).bytes == 1;
      boolean hidden =
          (allSecret || quantized || input.dtype() == DType.REAL) && !input.isSetting();
      inputs.put(
          input.name(), hidden ? Tensor.secret(mpc.party(1), () -> value) : Tensor.of(value));
    }
    return Tensor.noGrad(() -> model.run(inputs)).values().stream().map(Tensor::reveal).toList();
  }

  private static void assertClose(String label, PlainTensor actual, PlainTensor expected) {
    assertThat(actual.shape()).as(label).isEqualTo(expected.shape());
    assertThat(actual.dtype()).as(label).isEqualTo(expected.dtype());
    if (expected.dtype() != DType.REAL) {
      assertThat(actual.toLongs()).as(label).isEqualTo(expected.toLongs());
      return;
    }
    double[] got = actual.toDoubles();
    double[] wanted = expected.toDoubles();
    for (int i = 0; i < got.length; i++) {
      boolean close =
          Double.isFinite(wanted[i])
              ? Math.abs(got[i] - wanted[i]) <= ABSOLUTE + RELATIVE * Math.abs(wanted[i])
              : Double.compare(got[i], wanted[i]) == 0;
      if (!close) {
        throw new AssertionError(
            "%s, element %d: %s is not close to %s".formatted(label, i, got[i], wanted[i]));
      }
    }
  }
}
