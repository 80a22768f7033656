package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.test.ClassicalGraph.Trees;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random classical models against ONNX Runtime, on rows that lie on their thresholds and beside
 * them.
 */
class ClassicalOperatorsTest {
  private static final double[] KEYS = {-3e4, -1.5, -1e-35f, 0, 1e-35f, 3e-7f, 0.1f, 1, 2, 6e4};
  private static final double EXACT = 1e-6;
  private static final double FUNCTION = 2e-4;

  private final Random random = new Random(7);

  @TempDir Path folder;

  private double key() {
    return KEYS[random.nextInt(KEYS.length)];
  }

  private Trees trees(int count, int depth, List<String> modes) {
    return new Trees(count, depth, 0.5, modes, this::key, random::nextGaussian);
  }

  private static PlainTensor rows(int count, DoubleSupplier cell) {
    return PlainTensor.of(
        DoubleStream.generate(cell).limit(3L * count).toArray(), Shape.of(count, 3));
  }

  /** A float, or one of the four around it, or now and then one that is no ordinary number. */
  private double near(double value) {
    if (random.nextInt(6) == 0) {
      return new double[] {
            Double.NaN, Double.NaN, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
          }
          [random.nextInt(5)];
    }
    return (float) value + (random.nextInt(5) - 2) * Math.ulp((float) value);
  }

  private void assertAgrees(ClassicalGraph graph, PlainTensor x, double tolerance)
      throws Exception {
    OnnxModel model = graph.read(folder);
    Map<String, PlainTensor> expected = graph.inOnnxRuntime(x);
    ClassicalRuns.assertClose(ClassicalRuns.plain(model, Map.of("x", x)), expected, tolerance);
    ClassicalRuns.assertClose(
        ClassicalRuns.coded(ClassicalRuns.DEFAULT, model, Map.of("x", x)), expected, tolerance);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 14})
  void everyModeTakesTheSameBranch(int depth) throws Exception {
    assertAgrees(
        new ClassicalGraph(3).regressor(trees(9, depth, ClassicalGraph.MODES), 2, random),
        rows(60, () -> near(key())),
        EXACT);
  }

  @Test
  void doublesAreNotRoundedToFloats() throws Exception {
    ClassicalGraph graph =
        new ClassicalGraph(ElementType.DOUBLE, 3)
            .regressor(trees(9, 4, ClassicalGraph.MODES), 1, random);
    assertAgrees(
        graph,
        rows(
            60,
            () ->
                random.nextBoolean()
                    ? near(key())
                    : key() * (1 + (random.nextInt(3) - 1) * 0x1p-52)),
        EXACT);
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, 1})
  void anImputerAndAScalerMoveIntoTheThresholds(double replaced) throws Exception {
    double[] offsets = {0.3f, -52_000, 1};
    double[] scales = {1.7f, -4.1e-5f, 3};
    ClassicalGraph graph =
        new ClassicalGraph(3)
            .then("Imputer")
            .with("imputed_value_floats", new double[] {0.3, 2, -1})
            .with("replaced_value_float", replaced)
            .then("Scaler")
            .with("offset", offsets)
            .with("scale", scales)
            .regressor(trees(20, 4, ClassicalGraph.MODES.subList(0, 4)), 1, random);
    double[] cells =
        IntStream.range(0, 300)
            .mapToDouble(i -> near(key() / scales[i % 3] + offsets[i % 3]))
            .toArray();
    assertAgrees(graph, PlainTensor.of(cells, Shape.of(100, 3)), EXACT);
  }

  /** The keys are further apart than the grid's steps, but the small ones are not on it. */
  @Test
  void aRowThatIsSecretAlreadyTakesTheSameBranchOnAThreshold() throws Exception {
    double[] keys = {-3e4, -1.3e-5f, 0, 3e-7f, 0.1f, 2};
    DoubleSupplier key = () -> keys[random.nextInt(keys.length)];
    Trees trees =
        new Trees(
            12,
            4,
            0.7,
            ClassicalGraph.MODES,
            () -> random.nextInt(8) == 0 ? -1e-35 : key.getAsDouble(),
            random::nextGaussian);
    ClassicalGraph graph = new ClassicalGraph(3).regressor(trees, 1, random);
    PlainTensor x = rows(60, () -> random.nextInt(4) == 0 ? Math.nextUp(0.1f) : key.getAsDouble());
    ClassicalRuns.assertClose(
        ClassicalRuns.alreadySecret(ClassicalRuns.DEFAULT, graph.read(folder), Map.of("x", x)),
        graph.inOnnxRuntime(x),
        EXACT);
  }

  @Test
  void noRowsThatAreSecretAlreadyGiveNoScores() {
    ClassicalGraph graph = new ClassicalGraph(3).regressor(trees(2, 2, List.of("LT")), 1, random);
    assertThat(
            ClassicalRuns.alreadySecret(
                    ClassicalRuns.DEFAULT,
                    graph.read(folder),
                    Map.of("x", Tensor.zeros(0, 3).plain()))
                .values())
        .extracting(PlainTensor::shape)
        .containsExactly(Shape.of(0, 1));
  }

  /** The rows far beyond the fine grid would wrap around to its thresholds. */
  @ParameterizedTest
  @MethodSource("io.crypten4j.test.ShallowFormsTest#setups")
  @Tag("long")
  void aRowThatIsSecretAlreadyTakesTheSameBranchOneFloatAway(Setup setup) throws Exception {
    float[] keys = {
      0x1.000002p-17f,
      -1.3e-5f,
      1e-4f,
      0.003f,
      -0x1p-8f,
      0.1f,
      65_535.996f,
      -65_536,
      262_144,
      -250_000,
      0x1p24f,
      -0x1p29f
    };
    DoubleSupplier key = () -> keys[random.nextInt(keys.length)];
    ClassicalGraph graph =
        new ClassicalGraph(3)
            .regressor(
                new Trees(60, 2, 1, ClassicalGraph.MODES, key, random::nextGaussian), 1, random);
    double[] cells =
        IntStream.range(0, 9 * keys.length)
            .mapToDouble(
                i -> {
                  float on = keys[i / 9];
                  return i / 3 % 3 == 0 ? Math.nextDown(on) : i / 3 % 3 == 1 ? on : Math.nextUp(on);
                })
            .toArray();
    PlainTensor x = PlainTensor.of(cells, Shape.of(3 * keys.length, 3));
    ClassicalRuns.assertClose(
        ClassicalRuns.alreadySecret(setup, graph.read(folder), Map.of("x", x)),
        graph.inOnnxRuntime(x),
        EXACT);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "SUM,SOFTMAX,3",
    "AVERAGE,PROBIT,2",
    "MIN,LOGISTIC,2",
    "MAX,SOFTMAX_ZERO,3",
    "MAX,LOGISTIC,1"
  })
  void aggregatesAndTransforms(String aggregate, String transform, int targets) throws Exception {
    DoubleSupplier weight =
        () ->
            transform.equals("PROBIT") ? 0.01 + 0.97 * random.nextDouble() : random.nextGaussian();
    ClassicalGraph graph =
        new ClassicalGraph(3)
            .regressor(new Trees(3, 3, 0.7, List.of("LEQ"), this::key, weight), targets, random)
            .with("aggregate_function", aggregate)
            .with("post_transform", transform)
            .with(
                "base_values",
                DoubleStream.iterate(0, base -> base + 0.01).limit(targets).toArray());
    assertAgrees(graph, rows(30, this::key), FUNCTION);
  }

  /** Half of ten votes add up to 0.5 in floats, and half of twenty to more. */
  @Tag("long")
  @ParameterizedTest
  @CsvSource({"10,2", "20,2", "4,3", "2,7"})
  void tiesOfVotesFallAsInOnnxRuntime(int count, int classes) throws Exception {
    Trees trees =
        new Trees(
            count,
            2,
            1,
            List.of("LEQ"),
            random::nextGaussian,
            () -> random.nextInt(2) * (1f / count));
    ClassicalGraph graph =
        new ClassicalGraph(3)
            .classifier(trees, random, LongStream.range(-1, classes - 1).toArray());
    PlainTensor x = rows(80, random::nextGaussian);
    Tensor best =
        Tensor.of(Objects.requireNonNull(graph.inOnnxRuntime(x).get("the_0"))).topk(2, 1).values();
    assertThat(best.select(1, 0).sub(best.select(1, 1)).plain().toDoubles())
        .as("a tie")
        .satisfies(gaps -> assertThat(DoubleStream.of(gaps).min().orElseThrow()).isLessThan(EXACT));
    assertAgrees(graph, x, EXACT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NONE", "LOGISTIC"})
  void marginsForTwoClasses(String transform) throws Exception {
    ClassicalGraph graph =
        new ClassicalGraph(3)
            .classifier(trees(5, 3, List.of("LT")), random, 4, 9)
            .with("post_transform", transform)
            .with("base_values", new double[] {0.2});
    assertAgrees(graph, rows(30, this::key), FUNCTION);
  }

  @Test
  void tinyWeightsMeetRawAmounts() throws Exception {
    ClassicalGraph graph =
        new ClassicalGraph(3)
            .then("LinearRegressor")
            .with("coefficients", new double[] {3.1e-10, -2e-5, 4e4})
            .with("intercepts", new double[] {0.25});
    assertAgrees(
        graph,
        PlainTensor.of(new double[][] {{9.7e8f, 52_000, 1.3e-5f}, {-1e7, 3, -2e-6f}}),
        EXACT);
  }

  @Test
  void aRegressionReachesBeyondTheRangeOfProducts() throws Exception {
    ClassicalGraph linear =
        new ClassicalGraph(3)
            .then("LinearRegressor")
            .with("coefficients", new double[] {5e3, 1, -7e5});
    assertAgrees(linear, rows(5, () -> random.nextInt(9_000_000)), EXACT);
    Trees large = new Trees(3, 2, 1, List.of("LEQ"), this::key, () -> 1e11 * random.nextGaussian());
    assertAgrees(new ClassicalGraph(3).regressor(large, 1, random), rows(9, this::key), EXACT);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"MAX", "L1", "L2"})
  void stepsAfterANormalizerAreComputed(String norm) throws Exception {
    PlainTensor x =
        PlainTensor.of(
            new double[][] {{-3, 1, 2}, {0, 0, 0}, {-1, -2, -4}, {0, -1, -2}, {5e4, 2e3, -1e5}});
    ClassicalGraph graph = new ClassicalGraph(3).then("Normalizer").with("norm", norm);
    assertAgrees(
        graph.then("Scaler").with("offset", new double[] {0.5}).with("scale", new double[] {3}),
        x,
        FUNCTION);
    assertAgrees(graph.then("Binarizer").with("threshold", -0.9), x, EXACT);
    assertAgrees(
        graph
            .then("Imputer")
            .with("imputed_value_floats", new double[] {2, 3, 4})
            .with("replaced_value_float", 0.0),
        x,
        EXACT);
    assertAgrees(graph.then("FeatureVectorizer").with("inputdimensions", new long[] {4}), x, EXACT);
  }

  @Test
  void encodersMapCategories() throws Exception {
    ClassicalGraph graph =
        new ClassicalGraph(3)
            .then("LabelEncoder")
            .with("keys_floats", new double[] {0.1, 0, 6e4})
            .with("values_int64s", new long[] {1, 2, 1L << 40})
            .then("CategoryMapper")
            .with("cats_int64s", new long[] {2, 1L << 40})
            .with("cats_strings", new String[] {"two", "many"})
            .then("OneHotEncoder")
            .with("cats_strings", new String[] {"many", "_Unused", "two"});
    assertAgrees(graph, rows(40, () -> random.nextBoolean() ? key() : near(key())), EXACT);
  }

  private ClassicalGraph stump(long... labels) {
    return new ClassicalGraph(3)
        .classifier(new Trees(1, 1, 1, List.of("LEQ"), () -> 0, () -> 0), random, labels);
  }

  @Test
  void aClassWithoutAWeightCannotWin() throws Exception {
    ClassicalGraph graph =
        stump(5, 7, 9)
            .with("class_treeids", new long[2])
            .with("class_nodeids", new long[] {1, 2})
            .with("class_ids", new long[] {1, 2})
            .with("class_weights", new double[] {-1, -2});
    assertAgrees(graph, rows(10, this::key), EXACT);
  }

  /**
   * Versions of ONNX Runtime differ on both. These are the results of the libraries that export
   * such models.
   */
  @ParameterizedTest
  @CsvSource({"NONE,0.2,0.7,5", "LOGISTIC,0.549834,0.668188,7"})
  void positiveWeightsAreSharesUnlessTheyAreLogits(
      String transform, double low, double high, long label) {
    OnnxModel model =
        stump(5, 7)
            .with("class_weights", new double[] {0.2, 0.7})
            .with("post_transform", transform)
            .read(folder);
    Map<String, PlainTensor> x = Map.of("x", PlainTensor.of(new double[][] {{0, 0, 0}, {1, 1, 1}}));
    ClassicalRuns.assertClose(
        ClassicalRuns.coded(ClassicalRuns.DEFAULT, model, x),
        Map.of(
            "label",
            PlainTensor.ofLongs(label, 7),
            "the_0",
            PlainTensor.of(new double[][] {{1 - low, low}, {1 - high, high}})),
        FUNCTION);
  }

  /** The test's ONNX Runtime is older than this operator. */
  @Test
  void aTreeEnsembleTestsSets() {
    OnnxModel model =
        new ClassicalGraph(1)
            .then("TreeEnsemble")
            .with("n_targets", 2)
            .with("tree_roots", new long[1])
            .with("nodes_modes", new long[] {6, 6})
            .with("nodes_featureids", new long[2])
            .with("nodes_splits", new double[2])
            .with("membership_values", new double[] {1.2, 8, Double.NaN, -7, Double.NaN})
            .with("nodes_missing_value_tracks_true", new long[] {0, 1})
            .with("nodes_truenodeids", new long[] {0, 1})
            .with("nodes_trueleafs", new long[] {1, 1})
            .with("nodes_falsenodeids", new long[] {1, 2})
            .with("nodes_falseleafs", new long[] {0, 1})
            .with("leaf_targetids", new long[] {0, 1, 0})
            .with("leaf_weights", new double[] {1, 10, 100})
            .read(folder);
    PlainTensor x =
        PlainTensor.of(new double[] {1.2, 8, -7, Double.NaN, Math.nextUp(8f)}, Shape.of(5, 1));
    ClassicalRuns.assertClose(
        ClassicalRuns.coded(ClassicalRuns.DEFAULT, model, Map.of("x", x)),
        Map.of(
            "the_0", PlainTensor.of(new double[][] {{1, 0}, {1, 0}, {0, 10}, {0, 10}, {100, 0}})),
        EXACT);
  }
}
