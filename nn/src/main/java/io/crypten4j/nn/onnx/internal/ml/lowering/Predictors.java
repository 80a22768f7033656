package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.ml.ops.Forests;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.ops.PostTransform;
import io.crypten4j.nn.onnx.internal.ml.trees.Ensemble;
import io.crypten4j.nn.onnx.internal.ml.trees.ForestWriter;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.MlAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Linear models and tree ensembles, with ONNX Runtime's conventions where the standard has none.
 */
final class Predictors {
  private final GraphValues values;
  private final GraphDraft draft;
  private final TextValues texts;

  Predictors(GraphValues values, TextValues texts) {
    this.values = values;
    this.draft = values.draft;
    this.texts = texts;
  }

  /** The node's outputs, or none for another operator. */
  List<String> write(MlAttributes node) {
    return switch (node.node().getOpType()) {
      case "LinearRegressor" -> List.of(linearRegressor(node));
      case "LinearClassifier" -> linearClassifier(node);
      case "TreeEnsembleRegressor" ->
          List.of(
              treeRegressor(
                  node,
                  Ensemble.ofLists(node, "target", node.integer("n_targets", 1), draft),
                  false));
      case "TreeEnsemble" -> List.of(treeRegressor(node, Ensemble.ofTensors(node, draft), true));
      case "TreeEnsembleClassifier" -> treeClassifier(node);
      case "SVMRegressor" -> List.of(new SupportVectors(node, values, this).regressor());
      case "SVMClassifier" -> new SupportVectors(node, values, this).classifier();
      default -> List.of();
    };
  }

  /** Cuts a list into so many rows. */
  static double[][] rows(double[] all, long count, String name) {
    if (count < 1 || all.length == 0 || all.length % count != 0) {
      throw new IllegalArgumentException(
          "its " + all.length + " " + name + " do not make " + count + " rows");
    }
    int width = (int) (all.length / count);
    return IntStream.range(0, (int) count)
        .mapToObj(row -> Arrays.copyOfRange(all, row * width, (row + 1) * width))
        .toArray(double[][]::new);
  }

  /** A list of another length counts as zeros. */
  private static double[] terms(double[] given, int count) {
    return given.length == count ? given : new double[count];
  }

  /** The node's transform of so many scores. Of a single score only the probit is taken. */
  static PostTransform transform(MlAttributes node, int scores) {
    PostTransform given = node.choice("post_transform", PostTransform.NONE);
    return scores > 1 || given == PostTransform.PROBIT ? given : PostTransform.NONE;
  }

  /** The transform of two scores that were made from one. A softmax is not taken. */
  static PostTransform binaryTransform(MlAttributes node) {
    return transform(node, 2) == PostTransform.LOGISTIC
        ? PostTransform.LOGISTIC
        : transform(node, 1);
  }

  String transformed(String scores, PostTransform transform) {
    String result =
        draft.cast(
            transform == PostTransform.NONE
                ? scores
                : draft.node(MlOperators.TRANSFORM, scores, draft.setting(transform)),
            ElementType.FLOAT);
    if (transform == PostTransform.SOFTMAX) {
      values.distributions.add(result);
    }
    return result;
  }

  String label(MlAttributes node, ClassLabels labels, String scores) {
    return labels.write(node.node(), scores, draft, texts);
  }

  private String linearRegressor(MlAttributes node) {
    double[][] weights =
        rows(node.reals("coefficients"), node.integer("targets", 1), "coefficients");
    String scores =
        values.scores(
            node.node().getInput(0), weights, terms(node.reals("intercepts"), weights.length));
    return transformed(scores, transform(node, weights.length));
  }

  private List<String> linearClassifier(MlAttributes node) {
    ClassLabels labels = ClassLabels.of(node, "classlabels_ints");
    double[] intercepts =
        node.has("intercepts") ? node.reals("intercepts") : new double[labels.count()];
    double[][] weights = rows(node.reals("coefficients"), intercepts.length, "coefficients");
    String x = node.node().getInput(0);
    boolean oneForTwo = weights.length == 1 && labels.count() == 2;
    PostTransform transform = oneForTwo ? binaryTransform(node) : transform(node, weights.length);
    if (oneForTwo) {
      double[][] both = {DoubleStream.of(weights[0]).map(weight -> -weight).toArray(), weights[0]};
      String scores =
          values.scores(
              x,
              both,
              new double[] {
                (transform == PostTransform.LOGISTIC ? 0 : 1) - intercepts[0], intercepts[0]
              });
      return List.of(
          label(node, labels, draft.columns(scores, 1, 1)), transformed(scores, transform));
    }
    if (weights.length == 1) {
      labels = labels.texts() == null ? ClassLabels.of(0, 1) : ClassLabels.of(List.of("0", "1"));
    } else {
      NodeArguments.requireLength("list of labels", labels.count(), weights.length);
    }
    String scores = values.scores(x, weights, intercepts);
    return List.of(label(node, labels, scores), transformed(scores, transform));
  }

  private ForestWriter forest(MlAttributes node, Ensemble ensemble) {
    return new ForestWriter(
        draft, ensemble, values.tested(node.node().getInput(0), ensemble.features()));
  }

  /** Some columns of the sums, as reals. */
  private String reals(ForestWriter.Sums sums, int start, int count) {
    return draft.node(
        MlOperators.REALS, draft.columns(sums.name(), start, count), draft.setting(sums.bits()));
  }

  private String treeRegressor(MlAttributes node, Ensemble ensemble, boolean keepsType) {
    int scores = ensemble.scores();
    ForestWriter.Sums sums =
        forest(node, ensemble).write(weights -> weights, terms(node.reals("base_values"), scores));
    PostTransform transform = transform(node, scores);
    if (keepsType && node.tensorType("leaf_weights") == ElementType.DOUBLE.code) {
      return draft.cast(
          draft.node(MlOperators.TRANSFORM, reals(sums, 0, scores), draft.setting(transform)),
          ElementType.DOUBLE);
    }
    return transformed(reals(sums, 0, scores), transform);
  }

  private List<String> treeClassifier(MlAttributes node) {
    ClassLabels labels = ClassLabels.of(node, "classlabels_int64s");
    int classes = labels.count();
    Ensemble ensemble = Ensemble.ofLists(node, "class", classes, draft);
    double[] base = node.reals("base_values");
    if (base.length > classes) {
      NodeArguments.requireLength("base_values", base.length, classes);
    }
    if (classes == 2) {
      return twoClasses(node, labels, ensemble, new BinaryScores(node, base));
    }
    // A class that no tree has given a weight cannot win, even over negative scores.
    boolean counted =
        classes > 1 && !IntStream.range(base.length, classes).allMatch(ensemble::alwaysHas);
    double[] added = Arrays.copyOf(base, counted ? 2 * classes : classes);
    if (counted) {
      Arrays.fill(added, classes, classes + base.length, 1);
    }
    ForestWriter.Sums sums =
        forest(node, ensemble).write(weights -> counted ? withCounts(weights) : weights, added);
    String ranks = draft.columns(sums.name(), 0, classes);
    if (counted) {
      String present =
          draft.node(
              "Greater",
              draft.columns(sums.name(), classes, classes),
              draft.confidential(new long[1], 1));
      ranks =
          draft.node("Where", present, ranks, draft.confidential(new long[] {-Forests.PRESENT}, 1));
    }
    if (classes == 1) {
      labels = labels.texts() == null ? ClassLabels.of(0, 1) : labels;
    }
    return List.of(
        label(node, labels, ranks), transformed(reals(sums, 0, classes), transform(node, classes)));
  }

  private static double[] withCounts(double[] weights) {
    return DoubleStream.concat(
            DoubleStream.of(weights),
            DoubleStream.of(weights).map(weight -> Double.isNaN(weight) ? 0 : 1))
        .toArray();
  }

  private List<String> twoClasses(
      MlAttributes node, ClassLabels labels, Ensemble ensemble, BinaryScores binary) {
    ForestWriter.Sums sums = forest(node, ensemble).write(binary::parts, binary.constants());
    String scores = transformed(reals(sums, 1, 2), binary.transform());

    ClassLabels given =
        binary.usesLabels() || labels.texts() != null ? labels : ClassLabels.of(0, 1);
    return List.of(label(node, given, draft.columns(sums.name(), 0, 1)), scores);
  }
}
