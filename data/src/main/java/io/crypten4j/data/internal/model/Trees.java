package io.crypten4j.data.internal.model;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import java.util.ArrayList;
import java.util.List;

/**
 * Full binary trees of one depth, plain or secret. Nodes stand level by level, so those below node
 * i are 2i + 1 and 2i + 2. A row goes to the first of them if its input is below the threshold.
 *
 * @param inputs by tree and node: the number of the input that is tested, as a real
 * @param thresholds by tree and node
 * @param leaves by tree, leaf and output: what is added to a row's outputs
 */
public record Trees(Tensor inputs, Tensor thresholds, Tensor leaves) {
  /** The threshold of a node that does not split. */
  public static final double NEVER = -1024;

  /** Bounds the memory that the comparisons of one step take. */
  private static final int CHUNK_ELEMENTS = 1 << 20;

  /** The trees of all parts, in their order. */
  public static Trees of(List<Trees> parts) {
    return new Trees(
        Tensor.cat(0, parts.stream().map(Trees::inputs).toList()),
        Tensor.cat(0, parts.stream().map(Trees::thresholds).toList()),
        Tensor.cat(0, parts.stream().map(Trees::leaves).toList()));
  }

  public int count() {
    return inputs.size(0);
  }

  /**
   * For each row of a matrix, the sum of its leaves. Every row meets every node, so no path shows.
   */
  public Tensor forward(Tensor x) {
    Tensor tested = inputs.flatten().to(DType.INT).oneHot(x.size(1)).t();
    Tensor values = leaves.flatten(0, 1);
    int step = Math.max(1, CHUNK_ELEMENTS / inputs.numel());
    List<Tensor> sums = new ArrayList<>();
    for (Tensor rows : x.split(step, 0)) {
      Tensor below = rows.matmul(tested).reshape(rows.size(0), count(), -1).lt(thresholds);
      sums.add(reachedLeaves(below).flatten(1).matmul(values));
    }
    return Tensor.cat(0, sums);
  }

  /** From a boolean by row, tree and node, to one by row, tree and leaf. */
  private static Tensor reachedLeaves(Tensor below) {
    Tensor root = below.narrow(2, 0, 1);
    Tensor reached = Tensor.cat(2, root, root.logicalNot());
    for (int width = 2; width < below.size(2); width *= 2) {
      Tensor first = reached.logicalAnd(below.narrow(2, width - 1, width));
      reached = Tensor.stack(3, first, reached.logicalXor(first)).flatten(2);
    }
    return reached;
  }
}
