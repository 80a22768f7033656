package io.crypten4j.nn.onnx.internal.ml.trees;

import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedTable;
import io.crypten4j.nn.onnx.internal.ml.trees.DecisionTree.Condition;
import io.crypten4j.nn.onnx.internal.ml.trees.DecisionTree.Mode;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.MlAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The trees of one node.
 *
 * @param features one more than the last feature that a test reads
 */
public record Ensemble(List<DecisionTree> trees, int scores, int features, Aggregate aggregate) {
  /** How the trees' parts make a score, in the order of the standard's numbers for it. */
  public enum Aggregate {
    AVERAGE,
    SUM,
    MIN,
    MAX;

    double join(double a, double b) {
      return this == MIN ? Math.min(a, b) : this == MAX ? Math.max(a, b) : a + b;
    }

    boolean isExtreme() {
      return this == MIN || this == MAX;
    }
  }

  private record NodeId(long tree, long node) {}

  /**
   * From the lists of a TreeEnsembleClassifier or Regressor, whose weights' names have this prefix.
   */
  public static Ensemble ofLists(MlAttributes given, String prefix, long scores, GraphDraft draft) {
    long[] treeIds = given.integers("nodes_treeids");
    int count = treeIds.length;
    Columns nodes = new Columns(given, count);
    long[] nodeIds = nodes.integers("nodes_nodeids");
    long[] yes = nodes.integers("nodes_truenodeids");
    long[] no = nodes.integers("nodes_falsenodeids");
    double[] keys = nodes.reals("nodes_values");
    List<String> modes = given.texts("nodes_modes");
    NodeArguments.requireLength("nodes_modes", modes.size(), count);
    Map<NodeId, Integer> numbers = new HashMap<>();
    Map<Long, Integer> roots = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      roots.putIfAbsent(treeIds[i], i);
      if (numbers.put(new NodeId(treeIds[i], nodeIds[i]), i) != null) {
        throw new IllegalArgumentException("two nodes of a tree have one id");
      }
    }
    Reading reading = new Reading(given, count, count, scores, draft);
    for (int i = 0; i < count; i++) {
      if (modes.get(i).equals("LEAF")) {
        reading.table.setLeaf(i, (int) scores);
      } else {
        reading.addSplit(
            i,
            mode(modes.get(i)),
            new double[] {keys[i]},
            number(numbers, treeIds[i], yes[i]),
            number(numbers, treeIds[i], no[i]));
      }
    }
    double[] weights = given.reals(prefix + "_weights");
    Columns votes = new Columns(given, weights.length);
    long[] trees = votes.integers(prefix + "_treeids");
    long[] leaves = votes.integers(prefix + "_nodeids");
    long[] targets = votes.integers(prefix + "_ids");
    for (int i = 0; i < weights.length; i++) {
      reading.table.addWeight(
          number(numbers, trees[i], leaves[i]), targets[i], weights[i], reading.aggregate::join);
    }
    return reading.finish(roots.values().stream());
  }

  /** From a TreeEnsemble, which lists its leaves apart. */
  public static Ensemble ofTensors(MlAttributes given, GraphDraft draft) {
    long[] modes = given.integers("nodes_modes");
    int count = modes.length;
    Columns nodes = new Columns(given, count);
    double[] keys = nodes.reals("nodes_splits");
    double[] weights = given.reals("leaf_weights");
    long[] targets = new Columns(given, weights.length).integers("leaf_targetids");
    int[] yes = nodes.children("true", weights.length);
    int[] no = nodes.children("false", weights.length);
    long scores = given.integer("n_targets", 1);
    Reading reading = new Reading(given, count, count + weights.length, scores, draft);
    double[] members = given.reals("membership_values");
    for (int i = 0, next = 0; i < count; i++) {
      Mode mode = List.of(Mode.values()).get(index(modes[i], Mode.values().length, "mode"));
      double[] own = {keys[i]};
      if (mode == Mode.BRANCH_MEMBER) {
        int start = next;
        while (next < members.length && !Double.isNaN(members[next])) {
          next++;
        }
        own = Arrays.copyOfRange(members, index(start, members.length, "set of members"), next++);
      }
      reading.addSplit(i, mode, own, yes[i], no[i]);
    }
    for (int i = 0; i < weights.length; i++) {
      reading.table.setLeaf(count + i, (int) scores);
      reading.table.addWeight(count + i, targets[i], weights[i], Double::sum);
    }
    return reading.finish(
        LongStream.of(given.integers("tree_roots")).mapToObj(root -> index(root, count, "root")));
  }

  /** Whether every row gets a weight for the score. */
  public boolean alwaysHas(int score) {
    return trees.stream()
        .anyMatch(tree -> tree.leaves().noneMatch(leaf -> Double.isNaN(leaf.weights()[score])));
  }

  private static Mode mode(String name) {
    return Stream.of(Mode.values())
        .filter(mode -> mode.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "a node's mode is neither LEAF nor one of " + Arrays.toString(Mode.values())));
  }

  private static int number(Map<NodeId, Integer> numbers, long tree, long node) {
    Integer number = numbers.get(new NodeId(tree, node));
    if (number == null) {
      throw new IllegalArgumentException("it names a node that its tree does not have");
    }
    return number;
  }

  private static int index(long index, int count, String what) {
    if (index < 0 || index >= count) {
      throw new IllegalArgumentException("it names a " + what + " that does not exist");
    }
    return (int) index;
  }

  /** Lists of one length. */
  private record Columns(MlAttributes given, int count) {
    long[] integers(String name) {
      long[] values = given.integers(name);
      NodeArguments.requireLength(name, values.length, count);
      return values;
    }

    double[] reals(String name) {
      double[] values = given.reals(name);
      NodeArguments.requireLength(name, values.length, count);
      return values;
    }

    /** Leaves are numbered after the nodes. */
    int[] children(String side, int leaves) {
      long[] ids = integers("nodes_" + side + "nodeids");
      long[] isLeaf = integers("nodes_" + side + "leafs");
      return IntStream.range(0, count)
          .map(
              i ->
                  isLeaf[i] == 0
                      ? index(ids[i], count, "node")
                      : count + index(ids[i], leaves, "leaf"))
          .toArray();
    }
  }

  /** What both forms have in common. */
  private static final class Reading {
    private final NodeTable table;
    private final Aggregate aggregate;
    private final int scores;
    private final long[] features;
    private final long[] missing;
    private int width = 1;

    Reading(MlAttributes given, int splits, int nodes, long scores, GraphDraft draft) {
      if (scores < 1) {
        throw new IllegalArgumentException("it has no targets or classes");
      }
      draft.reserve((double) nodes * scores / 4 + scores);
      this.table = new NodeTable(nodes);
      this.aggregate = given.choice("aggregate_function", Aggregate.SUM);
      this.scores = (int) scores;
      this.features = new Columns(given, splits).integers("nodes_featureids");
      this.missing = Arrays.copyOf(given.integers("nodes_missing_value_tracks_true"), splits);
    }

    void addSplit(int node, Mode mode, double[] keys, int yes, int no) {
      int feature = index(features[node], TracedTable.MAX_WIDTH, "feature");
      width = Math.max(width, feature + 1);
      table.setSplit(node, new Condition(feature, mode, keys, missing[node] != 0), yes, no);
    }

    Ensemble finish(Stream<Integer> roots) {
      List<DecisionTree> trees = roots.map(table::unfold).toList();
      if (trees.isEmpty()) {
        throw new IllegalArgumentException("it has no trees");
      }
      return new Ensemble(trees, scores, width, aggregate);
    }
  }
}
