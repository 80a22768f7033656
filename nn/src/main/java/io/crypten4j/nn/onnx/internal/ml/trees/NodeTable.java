package io.crypten4j.nn.onnx.internal.ml.trees;

import io.crypten4j.nn.onnx.internal.ml.trees.DecisionTree.Condition;
import io.crypten4j.nn.onnx.internal.ml.trees.DecisionTree.Leaf;
import io.crypten4j.nn.onnx.internal.ml.trees.DecisionTree.Mode;
import io.crypten4j.nn.onnx.internal.ml.trees.DecisionTree.Split;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;

/** A file's nodes by their numbers, from which trees are unfolded. Two nodes may share a child. */
final class NodeTable {
  private static final int MAX_DEPTH = 256;

  /** Shared children are copied, but a small file must not be able to fill the heap that way. */
  private static final int MAX_COPIES = 16;

  private final Condition[] conditions;
  private final int[] yes;
  private final int[] no;
  private final double[][] weights;
  private long budget;
  private long keyBudget;

  NodeTable(int count) {
    conditions = new Condition[count];
    yes = new int[count];
    no = new int[count];
    weights = new double[count][];
    budget = (long) MAX_COPIES * count + (1 << 12);
    keyBudget = budget;
  }

  void setSplit(int node, Condition condition, int ifYes, int ifNo) {
    keyBudget += (long) MAX_COPIES / 2 * condition.keys().length;
    conditions[node] = condition;
    yes[node] = ifYes;
    no[node] = ifNo;
  }

  void setLeaf(int node, int scores) {
    weights[node] = new double[scores];
    Arrays.fill(weights[node], Double.NaN);
  }

  /** ONNX Runtime ignores a weight of a node that is no leaf. */
  void addWeight(int node, long score, double weight, DoubleBinaryOperator join) {
    double[] own = weights[node];
    if (own == null) {
      return;
    }
    if (score < 0 || score >= own.length || !Double.isFinite(weight)) {
      throw new IllegalArgumentException(
          "a leaf's weight is not finite, or is for none of the " + own.length + " scores");
    }
    int at = (int) score;
    own[at] = Double.isNaN(own[at]) ? weight : join.applyAsDouble(own[at], weight);
  }

  DecisionTree unfold(int root) {
    return unfold(root, 0);
  }

  private DecisionTree unfold(int node, int depth) {
    spend(0);
    if (weights[node] != null) {
      return new Leaf(weights[node]);
    }
    if (depth == MAX_DEPTH) {
      throw new IllegalArgumentException("a tree has a cycle, or is deeper than " + MAX_DEPTH);
    }
    // Exporters spell a set of categories as a chain of equalities with one branch in common.
    Condition first = conditions[node];
    DoubleStream.Builder keys = DoubleStream.builder();
    boolean holdsIfMissing = false;
    int next = node;
    do {
      spend(conditions[next].keys().length);
      DoubleStream.of(conditions[next].keys()).forEach(keys);
      holdsIfMissing |= conditions[next].holdsIfMissing();
      next = no[next];
    } while (isEquality(node)
        && isEquality(next)
        && conditions[next].feature() == first.feature()
        && yes[next] == yes[node]);
    return new Split(
        new Condition(
            first.feature(),
            first.mode(),
            keys.build().map(key -> key + 0.0).sorted().toArray(),
            holdsIfMissing),
        unfold(yes[node], depth + 1),
        unfold(next, depth + 1));
  }

  private boolean isEquality(int node) {
    return weights[node] == null && conditions[node].mode() == Mode.BRANCH_EQ;
  }

  /** Counts a visit to a node, and the keys that it copies. */
  private void spend(int keys) {
    keyBudget -= keys;
    if (--budget < 0 || keyBudget < 0) {
      throw new IllegalArgumentException(
          "its trees have a cycle, or share their nodes more than "
              + MAX_COPIES / 2
              + " times over");
    }
  }
}
