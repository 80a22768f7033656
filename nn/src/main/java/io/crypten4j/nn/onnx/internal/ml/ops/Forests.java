package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Branches;
import io.crypten4j.nn.onnx.internal.call.Call;
import java.util.function.BiFunction;

/**
 * Tests and trees. Input 0 has a row for each test, whose product with a row's {@link CellFeatures}
 * is negative where the test holds. Input 2, which is optional, has the results of earlier tests.
 * Input 3 has a row for each score, with each leaf's part in it. Every test is made for every row.
 */
public final class Forests {
  /** What a tree adds to a score that it has, where the largest of the trees' scores is wanted. */
  public static final long PRESENT = 1L << 61;

  private Forests() {}

  /** 1 where a test holds, and 0 elsewhere. */
  static Tensor tests(Call call) {
    return inBatches(call, call.input(0).size(0), Forests::holding);
  }

  /**
   * Full trees of one depth. Tests and leaves are in the order of their places, and then of their
   * trees.
   */
  static Tensor full(Call call) {
    Tensor leaves = call.input(3);
    int trees = leaves.size(1) - call.input(0).size(0);
    return inBatches(
        call,
        leaves.size(0),
        (margins, bits) -> {
          int rows = margins.size(1);
          Value places = Value.of(margins.reshape(margins.size(0) / trees, trees * rows));
          return leaves.matmul(
              Tensor.of(Branches.leaves(places, bits)).reshape(leaves.size(1), rows));
        });
  }

  /**
   * Trees of any shape, in blocks of as many tests as leaves. For each block, input 4 times the
   * tests' results, plus input 5, is one less than the number of wrong turns on the way to each
   * leaf.
   */
  static Tensor byPaths(Call call) {
    Tensor leaves = call.input(3);
    Tensor paths = call.input(4);
    int turnBits = Integer.SIZE - Integer.numberOfLeadingZeros(paths.size(2)) + 1;
    return inBatches(
        call,
        leaves.size(0),
        (margins, bits) -> {
          Tensor turns =
              holding(margins, bits).reshape(paths.size(0), paths.size(2), margins.size(1));
          Tensor wrong = paths.matmul(turns).add(call.input(5));
          return leaves.matmul(holding(wrong, turnBits).reshape(margins.shape()));
        });
  }

  /** The largest of the trees' parts in each of so many scores, or 0 if no tree has one. */
  static Tensor extreme(Call call) {
    Tensor parts = call.input(0);
    int scores = MlOperators.size(call, 1);
    Tensor largest = parts.reshape(parts.size(0), parts.size(1) / scores, scores).max(1).values();
    return largest.sub(largest.gt(0).mul(Tensor.ofLongs(PRESENT)));
  }

  private static Tensor holding(Tensor margins, int bits) {
    return Tensor.of(Branches.negative(Value.of(margins), bits)).to(DType.INT);
  }

  /** The function takes the margins and their bits, and like them has a column for each row. */
  private static Tensor inBatches(
      Call call, int width, BiFunction<Tensor, Integer, Tensor> results) {
    CellFeatures features = CellFeatures.of(call);
    Tensor tests = features.tests();
    int rows = features.rows().size(0);
    if (rows == 0) {
      return Tensor.zeros(0, width).to(DType.INT);
    }
    return RowBatches.joined(
        rows,
        tests.size(0),
        cut -> results.apply(tests.matmul(cut.apply(features.rows()).t()), features.bits()).t());
  }
}
