package io.crypten4j.test;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.spi.CodedModel;
import io.crypten4j.nn.spi.InputCoding;
import io.crypten4j.nn.spi.OnnxAccess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which missing numbers cost a row its result, and what a client then gets. */
class ClassicalMissingTest {
  @TempDir Path folder;

  /** Columns 0 and 1 are imputed, 2 to 4 are computed with, and nothing reads 5. */
  private static ClassicalGraph pipeline(String step) {
    ClassicalGraph graph = new ClassicalGraph(6).pick(0, 1);
    if (step.equals("Clip")) {
      graph.standard(
          "Clip",
          graph.result(),
          graph.constant(PlainTensor.scalar(-1)),
          graph.constant(PlainTensor.scalar(1.5)));
    }
    String imputed = graph.imputer(4, NaN).result();
    graph.pick(2, 3, 4);
    if (step.equals("PCA")) {
      graph.standard("Sub", graph.result(), graph.constant(PlainTensor.of(1.0, 2, 3)));
      graph.standard(
          "MatMul",
          graph.result(),
          graph.constant(PlainTensor.of(new Random(1).doubles(9).toArray(), Shape.of(3, 3))));
    } else if (step.equals("Normalizer")) {
      graph.then(step).with("norm", "L2");
    }
    return graph.after(imputed).weighted(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PCA", "Normalizer", "Clip", "none"})
  void onlyAColumnThatIsComputedWithRejectsItsRow(String step) throws Exception {
    ClassicalGraph graph = pipeline(step);
    OnnxModel model = graph.read(folder);
    PlainTensor x = PlainTensor.of(new double[][] {{NaN, 1, 2, 3, 4, 5}, {2, NaN, 1, 0, 1, NaN}});
    Map<String, PlainTensor> expected = graph.inOnnxRuntime(x);
    ClassicalRuns.assertClose(ClassicalRuns.plain(model, Map.of("x", x)), expected, 1e-5);
    ClassicalRuns.assertClose(
        ClassicalRuns.coded(ClassicalRuns.DEFAULT, model, Map.of("x", x)), expected, 1e-3);
    for (int column = 2; column <= 4; column++) {
      double[][] rows = {{NaN, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1}};
      rows[1][column] = NaN;
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ClassicalRuns.plain(model, Map.of("x", PlainTensor.of(rows))))
          .withMessageContaining("the row at index 1");
    }
  }

  /** Column 0 must be 1 or 2, and column 1 must be there. */
  private static ClassicalGraph strict() {
    ClassicalGraph graph =
        new ClassicalGraph(2)
            .pick(0)
            .then("OneHotEncoder")
            .with("cats_int64s", new long[] {1, 2})
            .with("zeros", 0);
    String encoded = graph.standard("Flatten", graph.result()).result();
    return graph.pick(1).after(encoded);
  }

  /** All that is revealed to a client that ignores the rejections. */
  private List<PlainTensor> revealed(ClassicalGraph graph, double[]... rows) {
    OnnxModel own = graph.read(folder);
    return ClassicalRuns.DEFAULT
        .run(
            mpc -> {
              CodedModel model = OnnxAccess.coded(ClassicalRuns.shared(mpc, own));
              InputCoding coding = Objects.requireNonNull(model.inputs().get("x"));
              Tensor words = Tensor.secret(mpc.party(1), () -> coding.encode(PlainTensor.of(rows)));
              return Tensor.noGrad(() -> model.run(Map.of("x", words))).values().stream()
                  .map(Tensor::reveal)
                  .toList();
            })
        .get(1);
  }

  @Test
  void aRejectedRowTurnsAllOutputsToZeros() {
    ClassicalGraph graph =
        strict()
            .then("LinearClassifier")
            .with("coefficients", new double[] {1, 2, 3, 4, 5, 6})
            .with("intercepts", new double[] {1e-7, 0.3})
            .with("classlabels_ints", new long[] {11, 12});
    List<PlainTensor> outputs = revealed(graph, new double[][] {{1, NaN}, {2, 1}, {77, 1}});
    assertThat(outputs.get(0).toLongs()).containsExactly(0, 0, 0);
    assertThat(outputs.get(1).toDoubles()).hasSize(6).containsOnly(0);
    assertThat(revealed(graph, new double[][] {{2, 1}}).get(1).toDoubles())
        .containsExactly(new double[] {5, 11.3}, within(1e-4));
    assertThat(outputs.get(2).toBooleans()).containsExactly(true, false, true);
  }

  @Test
  void anOutputWithoutRowsIsWithheldWhole() {
    ClassicalGraph graph = strict().weighted(3);
    graph.standard("ReduceSum", graph.result()).with("keepdims", 0);
    assertThat(revealed(graph, new double[][] {{1, 1}, {2, 1}}).get(0).item())
        .isCloseTo(23, within(1e-4));
    assertThat(revealed(graph, new double[][] {{1, 1}, {3, 1}}).get(0).item()).isZero();
  }
}
