package io.crypten4j.nn.onnx.internal.ml.trees;

import io.crypten4j.nn.onnx.internal.ml.cells.PaddedSizes;
import io.crypten4j.nn.onnx.internal.ml.ops.Forests;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.trace.CellCut;
import io.crypten4j.nn.onnx.internal.ml.trace.CellReads;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedColumn;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedTable;
import io.crypten4j.nn.onnx.internal.ml.trees.DecisionTree.Condition;
import io.crypten4j.nn.onnx.internal.ml.write.CutTests;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.TestMatrix;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;

/** Writes an ensemble, with all the steps before it moved into its thresholds. */
public final class ForestWriter {
  private static final int FINE_BITS = 32;
  private static final int COARSE_BITS = 16;

  /** Scores stay below 2 to this power, in their steps. */
  private static final int SCORE_BITS = 60;

  /** Sets of categories are padded to at least so many cuts. */
  private static final int LEAST_CUTS = 32;

  /**
   * A matrix of integers, in steps of 2^-bits. They are exact sums, so equal votes tie.
   *
   * @param name the graph's name for it
   */
  public record Sums(String name, int bits) {}

  private final GraphDraft draft;
  private final Ensemble ensemble;
  private final TracedTable x;

  /** The table has reals. */
  public ForestWriter(GraphDraft draft, Ensemble ensemble, TracedTable x) {
    if (ensemble.features() > x.columns().size()) {
      throw new IllegalArgumentException(
          "it tests a feature beyond its input's " + x.columns().size() + " columns");
    }
    this.draft = draft;
    this.ensemble = ensemble;
    this.x = x;
  }

  /**
   * Writes the aggregates of what a function makes of each leaf's weights, in which NaN stands for
   * none.
   *
   * @param base added to the aggregates
   */
  public Sums write(UnaryOperator<double[]> parts, double[] base) {
    Ensemble.Aggregate aggregate = ensemble.aggregate();
    int trees = ensemble.trees().size();
    double share = aggregate == Ensemble.Aggregate.AVERAGE ? 1.0 / trees : 1;
    int bits = bits(parts, share, base);
    long sign = aggregate == Ensemble.Aggregate.MIN ? -1 : 1;
    TreeLayout layout = TreeLayout.of(ensemble.trees(), draft);
    int groups = aggregate.isExtreme() ? PaddedSizes.ofTrees(trees) : 1;
    long[] leaves = draft.allocate((long) groups * base.length, layout.leafCount());
    layout
        .leaves()
        .forEach(
            (place, placed) -> {
              double[] own = parts.apply(placed.leaf().weights());
              int first = aggregate.isExtreme() ? placed.tree() * base.length : 0;
              for (int i = 0; i < own.length; i++) {
                if (!Double.isNaN(own[i])) {
                  leaves[(first + i) * layout.leafCount() + place] =
                      sign * steps(own[i] * share, bits)
                          + (aggregate.isExtreme() ? Forests.PRESENT : 0);
                }
              }
            });
    List<String> inputs = new ArrayList<>(layout.inputs());
    inputs.add(0, draft.confidential(leaves, groups * base.length, layout.leafCount()));
    String sums = tests(layout).write(layout.operator(), inputs.toArray(String[]::new));
    if (aggregate.isExtreme()) {
      sums = draft.node(MlOperators.EXTREME, sums, draft.setting(base.length));
      sums = sign < 0 ? draft.node("Neg", sums) : sums;
    }
    long[] added = DoubleStream.of(base).mapToLong(value -> steps(value, bits)).toArray();
    return new Sums(draft.node("Add", sums, draft.confidential(added, added.length)), bits);
  }

  private static long steps(double value, int bits) {
    return (long) Math.rint(Math.scalb(value, bits));
  }

  /** The finer steps, unless some score could be too large for them. */
  private int bits(UnaryOperator<double[]> parts, double share, double[] base) {
    double reach = largest(DoubleStream.of(base));
    for (DecisionTree tree : ensemble.trees()) {
      reach +=
          share
              * largest(
                  tree.leaves()
                      .flatMapToDouble(leaf -> DoubleStream.of(parts.apply(leaf.weights())))
                      .filter(Double::isFinite));
    }
    if (Math.getExponent(reach) >= SCORE_BITS - COARSE_BITS) {
      throw new IllegalArgumentException(
          "its scores are not finite, or may reach 2^" + (SCORE_BITS - COARSE_BITS));
    }
    return Math.getExponent(reach) < SCORE_BITS - FINE_BITS ? FINE_BITS : COARSE_BITS;
  }

  private static double largest(DoubleStream values) {
    return values.map(Math::abs).max().orElse(0);
  }

  /** A test of an encoder's result, or of more than one threshold, is made from earlier ones. */
  private TestMatrix tests(TreeLayout layout) {
    // Each test has a word for every test of the encoders, and takes as long to work out.
    draft.requireRoom(
        (double) layout.testCount()
            * x.reads().steps().stream().mapToLong(group -> group.capacity).sum());
    // Blocks repeat the tests near a root.
    IdentityHashMap<Condition, TracedColumn> known = new IdentityHashMap<>();
    Map<Integer, TracedColumn> direct = new HashMap<>();
    Map<Integer, TracedColumn> later = new HashMap<>();
    Set<CellCut> cuts = new LinkedHashSet<>();
    layout
        .tests()
        .forEach(
            (place, condition) -> {
              TracedColumn feature = x.columns().get(condition.feature());
              boolean isNew = !known.containsKey(condition);
              TracedColumn holds = known.computeIfAbsent(condition, key -> holds(key, feature));
              if (!feature.stepped() && TestMatrix.isThreshold(holds)) {
                direct.put(place, holds);
              } else {
                later.put(place, holds);
                cuts.addAll(isNew ? holds.cuts() : List.of());
              }
            });
    Set<CellReads.Group> groups = new LinkedHashSet<>(x.reads().steps());
    groups.forEach(group -> cuts.removeAll(group.cuts));
    if (!cuts.isEmpty()) {
      groups.add(
          new CellReads.Group(
              x.reads().valued(), cuts, Math.max(LEAST_CUTS, PaddedSizes.powerOfTwo(cuts.size()))));
    }
    TestMatrix tests =
        new TestMatrix(
            draft, x.reads().valued(), CutTests.write(draft, groups), layout.testCount());
    direct.forEach(tests::setThreshold);
    later.forEach(tests::setFromEarlier);
    return tests;
  }

  private static TracedColumn holds(Condition condition, TracedColumn feature) {
    long[] keys = DoubleStream.of(condition.keys()).mapToLong(TracedColumn::word).toArray();
    return feature.stepped(true, keys, word -> condition.holds(TracedColumn.real(word)) ? 1 : 0);
  }
}
