package io.crypten4j.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Observation;
import io.crypten4j.core.spi.tensor.Observer;
import io.crypten4j.core.spi.tensor.Probe;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateInference;
import io.crypten4j.nn.spi.OnnxOutline;
import io.crypten4j.test.ClassicalGraph.Trees;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Models of the same padded sizes look the same to the other members, whatever their numbers and
 * the rows'.
 */
class ClassicalSecrecyTest {
  @TempDir Path folder;

  /**
   * All that can be told without a key: the outline, each planned operation with its cost, and the
   * dealer's requests.
   */
  private record View(
      String outline, List<String> plan, List<String> requests, long wordsSent, long wordsDealt) {}

  private View view(ClassicalGraph graph, double... row) {
    Path file = graph.write(folder);
    OnnxModel model = OnnxModel.read(file);
    Wiretap tap = new Wiretap();
    List<String> plan =
        ClassicalRuns.DEFAULT
            .run(
                tap::wrap,
                mpc -> {
                  Plan seen = new Plan(new ArrayList<>());
                  Probe.attach(mpc, seen);
                  PrivateInference.runAndReveal(
                      ClassicalRuns.shared(mpc, model),
                      mpc.party(1),
                      () -> Map.of("x", PlainTensor.of(new double[][] {row})));
                  return seen.operations();
                })
            .get(1);
    assertThat(plan).hasSizeGreaterThan(10);

    List<String> requests = tap.toDealer.stream().sorted().toList();
    assertThat(requests).isNotEmpty();
    return new View(
        new String(OnnxOutline.bytesOf(file), ISO_8859_1),
        plan,
        requests,
        tap.wordsBetweenParties.get(),
        tap.wordsFromDealer.get());
  }

  private record Plan(List<String> operations) implements Observer {
    @Override
    public Object operation(Observation seen) {
      List<Shape> shapes = seen.inputs().stream().map(Observation.Input::shape).toList();
      operations.add(
          seen.name()
              + shapes
              + seen.output()
              + List.of(seen.rounds(), seen.bytes(), seen.dealerBytes()));
      return operations.size();
    }

    @Override
    public void loss(double value) {}

    @Override
    public void stepped() {}

    @Override
    public void ended(boolean failed) {}
  }

  private static ClassicalGraph prepared(double size) {
    return new ClassicalGraph(3)
        .then("Imputer")
        .with("imputed_value_floats", new double[] {size, 0, -size})
        .with("replaced_value_float", Double.NaN)
        .then("Scaler")
        .with("offset", new double[] {0, size, 1})
        .with("scale", new double[] {size, 1 / size, -1});
  }

  private static ClassicalGraph forest(
      int count, int depth, double growth, double size, String mode, long... labels) {
    Random random = new Random(count);
    DoubleSupplier number = () -> size * random.nextGaussian();
    return prepared(size)
        .classifier(new Trees(count, depth, growth, List.of(mode), number, number), random, labels);
  }

  @Test
  void shallowTreesShowOnlyTheirDepthAndPaddedNumber() {
    View sparse = view(forest(17, 4, 0, 1e-6, "LT", 0, 1), 1e-7, Double.NaN, 0);
    assertThat(view(forest(20, 4, 1, 1e4, "GTE", 77, -5), 5e4, 2, 3)).isEqualTo(sparse);
    assertThat(view(forest(21, 4, 1, 1e4, "GTE", 77, -5), 5e4, 2, 3).outline())
        .isNotEqualTo(sparse.outline());
  }

  @Tag("long")
  @Test
  void deepTreesShowOnlyTheirPaddedNumberOfBlocks() {
    assertThat(view(forest(5, 30, 0, 1e-6, "LEQ", 0, 1, 2), 0, 0, 0))
        .isEqualTo(view(forest(16, 12, 0, 50, "GT", 9, 8, 7), 1, 2, 3));
  }

  private static ClassicalGraph linear(double size, String... labels) {
    return prepared(size)
        .then("LinearClassifier")
        .with("coefficients", new double[] {size, 0, 1, -size, 0, size})
        .with("intercepts", new double[] {size, 1})
        .with("post_transform", "LOGISTIC")
        .with("classlabels_strings", labels);
  }

  @Test
  void weightsAndRowsDiscloseNoClassAndLabelsNoName() {
    assertThat(view(linear(1e-7, "no", "yes"), 1e-6, 1e-5, Double.NaN))
        .isEqualTo(view(linear(300, "benign", "malignant"), 1, 2, 3));
  }

  private static ClassicalGraph encoder(long... categories) {
    return new ClassicalGraph(2).then("OneHotEncoder").with("cats_int64s", categories);
  }

  @Test
  void categoriesShowOnlyTheirNumber() {
    assertThat(view(encoder(0, 1, 2, 3, 4), 1, 2))
        .isEqualTo(view(encoder(10, -70, 500, 12, 99), 0, 500));
  }

  /** One-hot columns of so many categories, and for numbers the other two columns after them. */
  private static ClassicalGraph encoded(int keys, boolean texts, boolean mustKnow) {
    ClassicalGraph graph =
        texts
            ? new ClassicalGraph(1)
                .ofTexts()
                .then("OneHotEncoder")
                .with(
                    "cats_strings",
                    IntStream.range(0, keys).mapToObj(i -> "c" + i).toArray(String[]::new))
            : new ClassicalGraph(3)
                .pick(0)
                .then("OneHotEncoder")
                .with("cats_int64s", LongStream.range(0, keys).toArray());
    graph.with("zeros", mustKnow ? 0 : 1).standard("Flatten", graph.result());
    String encoded = graph.result();
    return texts ? graph : graph.pick(1, 2).after(encoded);
  }

  private String outline(ClassicalGraph graph) {
    return new String(OnnxOutline.bytesOf(graph.write(folder)), ISO_8859_1);
  }

  @ParameterizedTest
  @CsvSource({
    "false,false,none",
    "false,true,none",
    "true,false,none",
    "true,true,none",
    "false,false,Imputer",
    "false,true,Binarizer"
  })
  void fiveCategoriesLookLikeEight(boolean texts, boolean mustKnow, String step) {
    for (boolean trees : List.of(false, true)) {
      IntFunction<String> outline =
          keys -> {
            ClassicalGraph graph = encoded(keys, texts, mustKnow);
            if (step.equals("Imputer")) {
              graph.imputer(1, Double.NaN);
            } else if (step.equals("Binarizer")) {
              graph.then(step);
            }
            Trees forest = new Trees(3, 2, 1, List.of("LEQ"), () -> 0.5, () -> 1);
            return outline(
                trees
                    ? graph.regressor(forest, 1, new Random(keys))
                    : graph.weighted(keys + (texts ? 0 : 2)));
          };
      assertThat(List.of(outline.apply(5), outline.apply(6), outline.apply(7)))
          .containsOnly(outline.apply(8));
      assertThat(outline.apply(16)).isNotEqualTo(outline.apply(8));
    }
  }

  @Test
  void aRadialKernelShowsOnlyThePaddedNumberOfFeatures() throws Exception {
    IntFunction<ClassicalGraph> svm =
        features ->
            new ClassicalGraph(9)
                .pick(LongStream.range(0, features).toArray())
                .then("SVMRegressor")
                .with("kernel_type", "RBF")
                .with("kernel_params", new double[] {0.1, 0, 0})
                .with("n_supports", 2)
                .with("support_vectors", new Random(1).doubles(2L * features).toArray())
                .with("coefficients", new double[] {1, 2})
                .with("rho", new double[] {1});
    assertThat(outline(svm.apply(5)))
        .isEqualTo(outline(svm.apply(8)))
        .isNotEqualTo(outline(svm.apply(9)));
    PlainTensor x = PlainTensor.of(new Random(2).doubles(18).toArray(), Shape.of(2, 9));
    ClassicalRuns.assertClose(
        ClassicalRuns.plain(svm.apply(5).read(folder), Map.of("x", x)),
        svm.apply(5).inOnnxRuntime(x),
        1e-5);
  }

  @Test
  void theListOfDisclosuresHasOnlySizes() {
    Map<String, PlainTensor> disclosed =
        forest(9, 3, 1, 0.37, "LEQ", 1234, 5678).read(folder).disclosures();
    assertThat(disclosed.values())
        .isNotEmpty()
        .allSatisfy(
            values ->
                assertThat(values.toDoubles())
                    .satisfies(
                        numbers ->
                            assertThat(DoubleStream.of(numbers))
                                .isSubsetOf(0.0, 1.0, 2.0, 3.0, 32.0)));
  }
}
