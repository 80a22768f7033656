package io.crypten4j.data.internal.learn;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.data.internal.cuts.BucketMatrix;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.data.internal.prepare.RoundedShares;
import java.util.ArrayList;
import java.util.List;

/**
 * Grows one tree to its full depth, a level at a time, with XGBoost's gain (Chen and Guestrin, KDD
 * 2016). Each node's rows, cut and sums stay secret. All margins share the tree, and have a value
 * each in its leaves.
 */
final class TreeGrower {
  private static final double LEARNING_RATE = 0.3;

  /**
   * A grown tree.
   *
   * @param tree with a value for each margin
   * @param moves by row and margin: the value of the row's leaf
   * @param gain over the dispersion, noise alone makes it a chi-square
   * @param dispersion the residuals' variance, for a curvature of 1
   */
  record Grown(Trees tree, Tensor moves, Tensor gain, Tensor dispersion) {}

  private final BucketMatrix buckets;
  private final int depth;
  private final double ridge;

  /** The ridge is the penalty on a leaf's value, as a curvature. */
  TreeGrower(BucketMatrix buckets, int depth, double ridge) {
    this.buckets = buckets;
    this.depth = depth;
    this.ridge = ridge;
  }

  Grown grow(Objective.Derivatives derivatives) {
    Tensor residuals = derivatives.residuals();
    Tensor curvatures = derivatives.curvatures();
    Tensor shared =
        residuals.size(1) == 1 ? curvatures : RoundedShares.rounded(curvatures.mean(1, true));
    // A line for each margin's residuals, and last one for the curvatures.
    Tensor lines = Tensor.cat(1, residuals, shared).t();
    Tensor sums = histograms(lines.unsqueeze(0));
    Tensor members = Tensor.ones(1, lines.size(1)).to(DType.BOOL);
    List<Tensor> nodes = new ArrayList<>();
    for (int level = 1; level <= depth; level++) {
      Tensor chosen = bestCuts(sums);
      nodes.add(buckets.describe(chosen));
      Tensor first = members.logicalAnd(buckets.rowsBelow(chosen));
      members = children(first, members.logicalXor(first));
      if (level < depth) {
        // As integers, since a product with booleans would open the lines again for each node.
        Tensor firstSums = histograms(first.to(DType.INT).unsqueeze(1).mul(lines));
        sums = children(firstSums, sums.sub(firstSums));
      }
    }
    Tensor gradients = members.matmul(residuals);
    Tensor root = inverseRoot(members.matmul(curvatures));
    Tensor scores = RoundedShares.rounded(gradients.mul(root));
    Tensor leaves = RoundedShares.kept(scores.mul(root.mul(LEARNING_RATE)));
    Tensor cuts = RoundedShares.kept(Tensor.cat(0, nodes)).unsqueeze(0);
    Tensor curvature = curvatures.sum().add(ridge);
    Tensor dispersion = residuals.flatten().dot(residuals.flatten()).div(curvature);
    return new Grown(
        new Trees(cuts.select(2, 0), cuts.select(2, 1), leaves.unsqueeze(0)),
        members.t().matmul(leaves),
        RoundedShares.kept(scores.flatten().dot(scores.flatten())),
        RoundedShares.kept(dispersion));
  }

  /** By node and line: the sum below each cut, and last that of all rows. */
  private Tensor histograms(Tensor byNodeLineAndRow) {
    Tensor lines = RoundedShares.rounded(byNodeLineAndRow).flatten(0, 1);
    return Tensor.cat(1, buckets.sumsBelow(lines), lines.sum(1, true))
        .reshape(byNodeLineAndRow.shape().with(2, buckets.cuts() + 1));
  }

  /** By node, true at one cut. G over the root of H is squared, since G squared would overflow. */
  private Tensor bestCuts(Tensor sums) {
    int margins = sums.size(1) - 1;
    Tensor below = sums.narrow(2, 0, buckets.cuts());
    Tensor sides = Tensor.stack(0, below, sums.narrow(2, buckets.cuts(), 1).sub(below));
    Tensor root = inverseRoot(sides.narrow(2, margins, 1));
    Tensor scores = RoundedShares.rounded(sides.narrow(2, 0, margins).mul(root));
    Tensor best = RoundedShares.rounded(scores.mul(scores)).sum(0, 2).argmax(1, true);
    // In fewer rounds than oneHot, which saves bytes that hardly count here.
    return best.eq(Tensor.arange(buckets.cuts()));
  }

  private Tensor inverseRoot(Tensor curvatures) {
    return RoundedShares.rounded(RoundedShares.rounded(curvatures.add(ridge)).rsqrt());
  }

  private static Tensor children(Tensor first, Tensor second) {
    return Tensor.stack(1, first, second).flatten(0, 1);
  }
}
