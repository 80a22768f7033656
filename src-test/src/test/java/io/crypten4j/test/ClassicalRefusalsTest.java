package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateInference;
import io.crypten4j.nn.spi.InputCoding;
import io.crypten4j.nn.spi.OutputCoding;
import io.crypten4j.test.ClassicalGraph.Trees;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Malformed classical models, rows that they cannot take, and words that no honest client sends.
 */
class ClassicalRefusalsTest {
  @TempDir Path folder;

  /** A root with two leaves. */
  private static ClassicalGraph stump() {
    return new ClassicalGraph(2)
        .regressor(
            new Trees(1, 1, 1, List.of("LEQ"), () -> 1, new Random(1)::nextGaussian),
            1,
            new Random(1));
  }

  static Stream<Arguments> malformed() {
    return Stream.of(
        Arguments.of(stump().with("nodes_truenodeids", new long[3]), "has a cycle"),
        Arguments.of(
            stump()
                .with("nodes_modes", new String[] {"BRANCH_EQ", "LEAF", "LEAF"})
                .with("nodes_falsenodeids", new long[3]),
            "have a cycle"),
        Arguments.of(
            stump().with("nodes_truenodeids", new long[] {7, 0, 0}),
            "a node that its tree does not have"),
        Arguments.of(stump().with("nodes_nodeids", new long[3]), "have one id"),
        Arguments.of(
            stump().with("nodes_values", new double[1]), "nodes_values has 1 values; expected 3"),
        Arguments.of(
            stump().with("nodes_featureids", new long[] {2, 0, 0}), "beyond its input's 2 columns"),
        Arguments.of(stump().with("target_ids", new long[] {0, 1}), "none of the 1 scores"),
        Arguments.of(stump().with("target_weights", new double[] {1e14, 0}), "may reach 2^44"),
        Arguments.of(stump().with("n_targets", Integer.MAX_VALUE), "more than 134217728 numbers"),
        Arguments.of(stump().with("post_transform", "CUBE"), "post_transform is none of"),
        Arguments.of(
            new ClassicalGraph(2).then("LinearRegressor").with("coefficients", new double[3]),
            "has 2 columns; expected 3"),
        Arguments.of(
            new ClassicalGraph(1)
                .then("LinearRegressor")
                .with("coefficients", new double[] {Double.NaN}),
            "NaN or infinite"),
        Arguments.of(
            new ClassicalGraph(2).then("Scaler").with("scale", new double[2]),
            "offset has 0 values"),
        Arguments.of(
            new ClassicalGraph(2).then("OneHotEncoder").with("cats_strings", new String[] {"a"}),
            "no keys of its input's type"));
  }

  @ParameterizedTest
  @MethodSource("malformed")
  void aMalformedNodeIsNamed(ClassicalGraph graph, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> graph.read(folder))
        .withMessageContainingAll("'the_0'", cause);
  }

  @Test
  void anUnknownOperatorIsListed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stump().then("DictVectorizer").read(folder))
        .withMessageContaining("not supported: ai.onnx.ml.DictVectorizer");
  }

  @Test
  void aRewrittenModelIsNotExported() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> OnnxExport.toBytes(stump().read(folder), Shape.of(1, 2)))
        .withMessageContaining("use its own file");
  }

  static Stream<Arguments> rejected() {
    return Stream.of(
        Arguments.of(
            new ClassicalGraph(1)
                .then("OneHotEncoder")
                .with("cats_int64s", new long[] {1, 2})
                .with("zeros", 0),
            3),
        Arguments.of(new ClassicalGraph(1).then("Binarizer"), Double.NaN),
        Arguments.of(
            new ClassicalGraph(1)
                .then("LabelEncoder")
                .with("keys_floats", new double[] {1})
                .with("values_floats", new double[] {5})
                .with("default_float", Double.NaN)
                .then("LinearRegressor")
                .with("coefficients", new double[] {2}),
            3));
  }

  @ParameterizedTest
  @MethodSource("rejected")
  void aRowWithoutAResultIsAnErrorAtTheClientAlone(ClassicalGraph graph, double cell) {
    OnnxModel model = graph.read(folder);
    Map<String, PlainTensor> rows = Map.of("x", PlainTensor.of(new double[][] {{1}, {cell}}));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ClassicalRuns.plain(model, rows))
        .withMessageContaining("the row at index 1");
    List<String> errors =
        ClassicalRuns.DEFAULT.run(
            mpc -> {
              try {
                return "none: "
                    + PrivateInference.runAndReveal(
                            ClassicalRuns.shared(mpc, model), mpc.party(1), () -> rows)
                        .isPresent();
              } catch (IllegalArgumentException e) {
                return String.valueOf(e.getMessage());
              }
            });
    assertThat(errors)
        .containsExactly("none: false", "the row at index 1 has " + OutputCoding.CAUSE);
    assertThat(
            ClassicalRuns.coded(
                ClassicalRuns.DEFAULT, model, Map.of("x", PlainTensor.of(new double[][] {{1}}))))
        .containsOnlyKeys(model.outputs());
  }

  @Test
  void amongRowsThatAreSecretAlreadyItRaisesTheAlarm() {
    OnnxModel model =
        new ClassicalGraph(1)
            .then("OneHotEncoder")
            .with("cats_int64s", new long[] {1, 2})
            .with("zeros", 0)
            .read(folder);
    ClassicalRuns.DEFAULT.run(
        mpc -> {
          OnnxModel shared = ClassicalRuns.shared(mpc, model);
          DoubleFunction<PlainTensor> run =
              cell ->
                  shared
                      .forward(
                          Tensor.secret(
                              mpc.party(1), () -> PlainTensor.of(new double[][] {{cell}})))
                      .reveal();
          assertThat(run.apply(2).toDoubles()).containsExactly(0, 1);
          return assertThatThrownBy(() -> run.apply(3)).isInstanceOf(OverflowException.class);
        });
  }

  @Test
  void aValueThatIsComputedWithMustBeInRange() {
    OnnxModel model =
        new ClassicalGraph(1)
            .then("Imputer")
            .with("imputed_value_floats", new double[] {1})
            .with("replaced_value_float", Double.NaN)
            .read(folder);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                PrivateInference.checkInputs(
                    model, Map.of("x", PlainTensor.of(new double[][] {{1e12}}))))
        .withMessageContainingAll("'x'", "[0, 0]", "2^37");
  }

  @ParameterizedTest
  @EnumSource(
      names = {"FLOAT_ORDER", "FLOAT_ORDER_AND_VALUE", "DOUBLE_ORDER", "DOUBLE_ORDER_AND_VALUE"})
  void clampingKeepsHonestWordsAndBoundsAllOthers(InputCoding coding) {
    PlainTensor honest = coding.encode(PlainTensor.of(0.1, 7.25, 300.3, Double.NaN));
    Shape shape = coding.shape(Shape.of(50));
    PlainTensor wild = PlainTensor.of(new Random(1).longs(shape.numel()).toArray(), shape);
    PlainTensor clamped =
        ClassicalRuns.DEFAULT
            .run(
                mpc ->
                    coding
                        .clamp(
                            Tensor.secret(
                                mpc.party(1),
                                () -> Tensor.cat(0, Tensor.of(honest), Tensor.of(wild))),
                            0.1,
                            300.3)
                        .reveal())
            .get(0);
    assertThat(Tensor.of(clamped).narrow(0, 0, 4).plain()).isEqualTo(honest);
    long[] order = Tensor.of(clamped).select(1, 0).plain().toLongs();
    // A double's bounds are rounded outwards, by less than 256 of its last places.
    assertThat(LongStream.of(order))
        .allMatch(
            word -> word == 1 || (word % 2 == 0 && word > order[0] - 512 && word < order[2] + 512));
    long[] values = Tensor.of(clamped).slice(1, 1, shape.size(1)).plain().toLongs();
    assertThat(LongStream.of(values)).allMatch(word -> Math.abs(word) < 301 << 16);
  }

  @ParameterizedTest
  @CsvSource({"0,1e-8", "-3e-6,2e-5", "0.1,300.3", "-7,-7", "-1e9,1e9"})
  void theJoinedValueStaysInTheRange(double low, double high) {
    InputCoding coding = InputCoding.DOUBLE_ORDER_AND_VALUE;
    long[] honest = coding.encode(PlainTensor.of(low, (low + high) / 2, high)).toLongs();
    LongStream.Builder words = LongStream.builder();
    LongStream.of(honest).forEach(words);
    for (long coarse :
        new long[] {
          Long.MIN_VALUE, honest[1], honest[1] + 1, honest[7] - 1, honest[7], Long.MAX_VALUE
        }) {
      for (long fine : new long[] {Long.MIN_VALUE, -1 << 23, 0, 1 << 23, Long.MAX_VALUE}) {
        words.add(0).add(coarse).add(fine);
      }
    }
    PlainTensor given = Tensor.ofLongs(words.build().toArray()).reshape(-1, 3).plain();
    long[] clamped =
        ClassicalRuns.DEFAULT
            .run(mpc -> coding.clamp(Tensor.secret(mpc.party(1), () -> given), low, high).reveal())
            .get(0)
            .toLongs();
    assertThat(clamped).startsWith(honest);
    for (int at = 0; at < clamped.length; at += 3) {
      assertThat(
              Math.scalb((double) clamped[at + 1], -16) + Math.scalb((double) clamped[at + 2], -40))
          .isBetween(low - 0x1p-41, high + 0x1p-41);
    }
  }
}
