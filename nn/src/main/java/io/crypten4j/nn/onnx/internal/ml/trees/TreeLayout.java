package io.crypten4j.nn.onnx.internal.ml.trees;

import io.crypten4j.nn.onnx.internal.ml.cells.PaddedSizes;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.trees.DecisionTree.Condition;
import io.crypten4j.nn.onnx.internal.ml.trees.DecisionTree.Leaf;
import io.crypten4j.nn.onnx.internal.ml.trees.DecisionTree.Split;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Where an ensemble's tests and leaves go among those that are computed. Other places are padding.
 *
 * @param inputs what the operator takes beside the tests and the leaves
 */
record TreeLayout(
    String operator,
    int testCount,
    int leafCount,
    Map<Integer, Condition> tests,
    Map<Integer, Placed> leaves,
    List<String> inputs) {
  /** Trees up to this depth are always filled up, so that nothing but their depth shows. */
  private static final int SHALLOW = 6;

  /** A block has at least so many tests. Each has a word for each of the others. */
  private static final int LEAST_BLOCK = 64;

  /** A leaf, and the number of its tree. */
  record Placed(Leaf leaf, int tree) {}

  /** A place in a full tree costs about half of one in a block. */
  static TreeLayout of(List<DecisionTree> trees, GraphDraft draft) {
    int depth = Math.max(1, trees.stream().mapToInt(DecisionTree::depth).max().orElseThrow());
    long leaves = trees.stream().mapToLong(tree -> tree.leaves().count()).max().orElseThrow();
    return depth <= SHALLOW || Math.scalb(1.0, depth) <= PaddedSizes.powerOfTwo(leaves)
        ? full(trees, depth, draft)
        : blocks(trees, Math.max(LEAST_BLOCK, PaddedSizes.powerOfTwo(depth + depth / 4)), draft);
  }

  private static TreeLayout full(List<DecisionTree> trees, int depth, GraphDraft draft) {
    int count = PaddedSizes.ofTrees(trees.size());
    draft.reserve(Math.scalb((double) count, depth + 1));
    TreeLayout layout =
        new TreeLayout(
            MlOperators.FULL_TREES,
            (count << depth) - count,
            count << depth,
            new HashMap<>(),
            new HashMap<>(),
            List.of());
    for (int tree = 0; tree < trees.size(); tree++) {
      layout.fill(trees.get(tree), 0, tree, count);
    }
    return layout;
  }

  private void fill(DecisionTree node, int place, int tree, int trees) {
    int at = place * trees + tree;
    if (node instanceof Split split) {
      tests.put(at, split.condition());
      fill(split.yes(), 2 * place + 1, tree, trees);
      fill(split.no(), 2 * place + 2, tree, trees);
    } else if (at < testCount) {
      // A test that is padding never holds.
      fill(node, 2 * place + 2, tree, trees);
    } else {
      leaves.put(at - testCount, new Placed((Leaf) node, tree));
    }
  }

  private static TreeLayout blocks(List<DecisionTree> trees, int size, GraphDraft draft) {
    Packing packing = new Packing(size);
    for (int tree = 0; tree < trees.size(); tree++) {
      packing.add(trees.get(tree), tree, new ArrayList<>());
    }
    int blocks = PaddedSizes.of(packing.block + 1L);
    long[] paths = draft.allocate((long) blocks * size, size);
    long[] wrong = new long[blocks * size];
    packing.turns.forEach(
        (leaf, turns) -> {
          wrong[leaf] = -1;
          for (int turn : turns) {
            paths[leaf * size + (turn < 0 ? ~turn : turn)] = turn < 0 ? 1 : -1;
            wrong[leaf] += turn < 0 ? 0 : 1;
          }
        });
    List<String> inputs =
        List.of(
            draft.confidential(paths, blocks, size, size),
            draft.confidential(wrong, blocks, size, 1));
    return new TreeLayout(
        MlOperators.TREE_PATHS, wrong.length, wrong.length, packing.tests, packing.leaves, inputs);
  }

  /**
   * Fills blocks with leaves from left to right, each with all the tests on its path. Only those
   * near a root are then repeated, so a model grows with its leaves, and not with their square.
   */
  private static final class Packing {
    private record Turn(Condition condition, boolean holds) {}

    private final int size;
    private final Map<Integer, Condition> tests = new HashMap<>();
    private final Map<Integer, Placed> leaves = new HashMap<>();

    /**
     * For each leaf, its tests' places in the block, and their complements where they must fail.
     */
    private final Map<Integer, int[]> turns = new HashMap<>();

    private final IdentityHashMap<Condition, Integer> inBlock = new IdentityHashMap<>();
    private int block;
    private int filled;

    Packing(int size) {
      this.size = size;
    }

    void add(DecisionTree node, int tree, List<Turn> path) {
      if (node instanceof Split split) {
        for (boolean holds : List.of(true, false)) {
          path.add(new Turn(split.condition(), holds));
          add(holds ? split.yes() : split.no(), tree, path);
          path.remove(path.size() - 1);
        }
        return;
      }
      long added = path.stream().filter(turn -> !inBlock.containsKey(turn.condition())).count();
      if (filled == size || inBlock.size() + added > size) {
        block++;
        filled = 0;
        inBlock.clear();
      }
      int leaf = block * size + filled++;
      leaves.put(leaf, new Placed((Leaf) node, tree));
      turns.put(leaf, path.stream().mapToInt(this::place).toArray());
    }

    private int place(Turn turn) {
      inBlock.putIfAbsent(turn.condition(), inBlock.size());
      int place = Objects.requireNonNull(inBlock.get(turn.condition()));
      tests.put(block * size + place, turn.condition());
      return turn.holds() ? place : ~place;
    }
  }
}
