package io.crypten4j.nn.onnx.internal.ml.trees;

import java.util.Arrays;
import java.util.stream.Stream;

/** A tree as its owner holds it. No node occurs twice. */
public sealed interface DecisionTree {
  /** The most tests on a path. */
  int depth();

  Stream<Leaf> leaves();

  /** Its part in each score, and NaN where it has none. */
  record Leaf(double[] weights) implements DecisionTree {
    @Override
    public int depth() {
      return 0;
    }

    @Override
    public Stream<Leaf> leaves() {
      return Stream.of(this);
    }
  }

  /** The modes of a test, in the order of the standard's numbers for them. */
  enum Mode {
    BRANCH_LEQ,
    BRANCH_LT,
    BRANCH_GTE,
    BRANCH_GT,
    BRANCH_EQ,
    BRANCH_NEQ,
    BRANCH_MEMBER;

    boolean holds(double x, double key) {
      return switch (this) {
        case BRANCH_LEQ -> x <= key;
        case BRANCH_LT -> x < key;
        case BRANCH_GTE -> x >= key;
        case BRANCH_GT -> x > key;
        case BRANCH_EQ, BRANCH_MEMBER -> x == key;
        case BRANCH_NEQ -> x != key;
      };
    }
  }

  /**
   * A test of one feature, which holds if it does for any of the keys. Only equalities have
   * several, in ascending order and without -0.
   */
  record Condition(int feature, Mode mode, double[] keys, boolean holdsIfMissing) {
    boolean holds(double x) {
      boolean found =
          keys.length == 1
              ? mode.holds(x, keys[0])
              : !Double.isNaN(x) && Arrays.binarySearch(keys, x + 0.0) >= 0;
      return found || (holdsIfMissing && Double.isNaN(x));
    }
  }

  /** A row goes to the first branch if the condition holds. */
  record Split(Condition condition, DecisionTree yes, DecisionTree no, int depth)
      implements DecisionTree {
    Split(Condition condition, DecisionTree yes, DecisionTree no) {
      this(condition, yes, no, 1 + Math.max(yes.depth(), no.depth()));
    }

    @Override
    public Stream<Leaf> leaves() {
      return Stream.concat(yes.leaves(), no.leaves());
    }
  }
}
