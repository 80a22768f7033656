package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.ml.cells.PaddedSizes;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.ops.PostTransform;
import io.crypten4j.nn.onnx.internal.ml.ops.SvmKernel;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.MlAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * SVMRegressor and SVMClassifier: a kernel between two linear models, or one alone if the kernel is
 * linear.
 */
final class SupportVectors {
  private final MlAttributes node;
  private final GraphValues values;
  private final GraphDraft draft;
  private final Predictors predictors;
  private final double[] coefficients;
  private final double[] rho;

  SupportVectors(MlAttributes node, GraphValues values, Predictors predictors) {
    this.node = node;
    this.values = values;
    this.draft = values.draft;
    this.predictors = predictors;
    this.coefficients = node.reals("coefficients");
    this.rho = node.reals("rho");
  }

  String regressor() {
    NodeArguments.requireLength("rho", rho.length, 1);
    long count = node.integer("n_supports", 0);
    double[][] weights = {coefficients};
    String scores =
        count == 0
            ? values.scores(node.node().getInput(0), weights, rho)
            : scores(vectors(count), weights, rho);
    return draft.cast(
        node.integer("one_class", 0) == 0
            ? scores
            : predictors.label(node, ClassLabels.of(-1, 1), scores),
        ElementType.FLOAT);
  }

  List<String> classifier() {
    ClassLabels labels = ClassLabels.of(node, "classlabels_ints");
    int classes = labels.count();
    long[] counts = node.integers("vectors_per_class");
    if (counts.length != classes
        || classes < 2
        || LongStream.of(counts).anyMatch(count -> count < 0 || count > coefficients.length)) {
      throw new IllegalArgumentException(
          "it needs vectors_per_class for two or more classes; export a linear model as a LinearClassifier");
    }
    double[][] vectors = vectors(LongStream.of(counts).sum());
    NodeArguments.requireLength("rho", rho.length, (long) classes * (classes - 1) / 2);
    NodeArguments.requireLength(
        "coefficients", coefficients.length, (classes - 1L) * vectors.length);
    draft.reserve((double) rho.length * vectors.length);
    int pairs = rho.length;
    // After each pair's score comes its logit, or for two classes without one the first class's
    // score.
    double[] slopes = node.reals("prob_a");
    double[] shifts = node.reals("prob_b");
    PostTransform transform = Predictors.transform(node, classes);
    boolean calibrated = slopes.length > 0;
    if (calibrated) {
      NodeArguments.requireLength("prob_a", slopes.length, pairs);
      NodeArguments.requireLength("prob_b", shifts.length, pairs);
    } else if (classes == 2) {
      slopes = new double[] {1};
      shifts =
          new double[] {
            transform == PostTransform.NONE || transform == PostTransform.LOGISTIC ? 0 : -1
          };
    }
    double[][] weights = Arrays.copyOf(pairWeights(counts, vectors.length), pairs + slopes.length);
    double[] intercepts = Arrays.copyOf(rho, weights.length);
    for (int i = 0; i < slopes.length; i++) {
      double slope = slopes[i];
      weights[pairs + i] = DoubleStream.of(weights[i]).map(weight -> -slope * weight).toArray();
      intercepts[pairs + i] = -(slope * rho[i] + shifts[i]);
    }
    String all = scores(vectors, weights, intercepts);
    String scores = draft.columns(all, 0, pairs);
    String label =
        predictors.label(
            node, labels, draft.node(MlOperators.VOTES, scores, draft.setting(classes)));
    if (calibrated) {
      scores =
          draft.node(
              MlOperators.COUPLING, draft.columns(all, pairs, pairs), draft.setting(classes));
    } else if (classes == 2) {
      scores = draft.nodeWith("axis", 1, "Concat", List.of(draft.columns(all, 1, 1), scores));
      transform = Predictors.binaryTransform(node);
    }
    return List.of(label, predictors.transformed(scores, transform));
  }

  private double[][] vectors(long count) {
    return Predictors.rows(node.reals("support_vectors"), count, "numbers of support vectors");
  }

  /** A vector has a coefficient for each class but its own. */
  private double[][] pairWeights(long[] counts, int vectors) {
    int[] owners =
        IntStream.range(0, counts.length)
            .flatMap(k -> IntStream.generate(() -> k).limit(counts[k]))
            .toArray();
    List<double[]> weights = new ArrayList<>();
    for (int i = 0; i < counts.length; i++) {
      for (int j = i + 1; j < counts.length; j++) {
        double[] own = new double[vectors];
        for (int v = 0; v < vectors; v++) {
          own[v] =
              owners[v] == i
                  ? coefficients[(j - 1) * vectors + v]
                  : owners[v] == j ? coefficients[i * vectors + v] : 0;
        }
        weights.add(own);
      }
    }
    return weights.toArray(double[][]::new);
  }

  /** Weighted sums of the kernel of the row with each vector. */
  private String scores(double[][] vectors, double[][] weights, double[] intercepts) {
    NodeArguments.requireLength("coefficients", weights[0].length, vectors.length);
    String x = node.node().getInput(0);
    SvmKernel kernel = node.choice("kernel_type", SvmKernel.LINEAR);
    if (kernel == SvmKernel.LINEAR) {
      return values.scores(
          x,
          Stream.of(weights).map(own -> combination(vectors, own)).toArray(double[][]::new),
          intercepts);
    }
    double[] parameters = Arrays.copyOf(node.reals("kernel_params"), 3);
    double gamma = parameters[0];
    int count = PaddedSizes.of(vectors.length);
    int features = vectors[0].length;
    boolean radial = kernel == SvmKernel.RBF;
    int squares = radial ? PaddedSizes.of(features) : 0;
    long size = radial ? squares : kernel == SvmKernel.POLY ? (long) parameters[2] : 0;
    if (kernel == SvmKernel.POLY && (size != parameters[2] || size < 0)) {
      throw new IllegalArgumentException("its kernel's degree is not a whole number");
    }
    draft.reserve((double) (count + squares) * features);
    double[][] inner = new double[count + squares][features];
    double[] shifts = new double[inner.length];
    // Distances are taken from the vectors' centre, so that the terms of their squares stay small.
    double[] centre =
        combination(
            vectors,
            DoubleStream.generate(() -> radial ? 1.0 / vectors.length : 0)
                .limit(vectors.length)
                .toArray());
    for (int v = 0; v < vectors.length; v++) {
      shifts[v] = radial ? 0 : parameters[1];
      for (int f = 0; f < features; f++) {
        double offset = vectors[v][f] - centre[f];
        inner[v][f] = (radial ? 2 : 1) * gamma * offset;
        shifts[v] -= radial ? gamma * offset * (offset + 2 * centre[f]) : 0;
      }
    }
    for (int f = 0; radial && f < features; f++) {
      inner[count + f][f] = Math.sqrt(gamma);
      shifts[count + f] = -Math.sqrt(gamma) * centre[f];
    }
    String kernels =
        draft.node(
            MlOperators.KERNEL,
            values.scores(x, inner, shifts),
            draft.setting(kernel),
            draft.setting(size));
    return values.scores(
        kernels,
        Stream.of(weights).map(own -> Arrays.copyOf(own, count)).toArray(double[][]::new),
        intercepts);
  }

  private static double[] combination(double[][] vectors, double[] weights) {
    return IntStream.range(0, vectors[0].length)
        .mapToDouble(
            f ->
                IntStream.range(0, vectors.length)
                    .mapToDouble(v -> weights[v] * vectors[v][f])
                    .sum())
        .toArray();
  }
}
