package io.crypten4j.data.internal.learn;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.data.internal.prepare.RoundedShares;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The inverse of a matrix that is at least every Hessian of a linear model (Böhning and Lindsay,
 * 1988), so that its product with any of them has eigenvalues from 0 to 1.
 */
final class Preconditioner {
  /** The work grows with the cube of this. Wider inputs are taken in blocks. */
  private static final int MAX_WIDTH = 256;

  /** A finer precision gains nothing here. */
  private static final int MAX_BITS = 16;

  /** Leaves room for rounding. */
  private static final double MARGIN = 0.95;

  /** A Newton-Schulz step that is so much too long widens small eigenvalues by twice as much. */
  private static final double HASTE = 1.8;

  private static final int EXACT_STEPS = 2;

  private final List<Tensor> inverses = new ArrayList<>();
  private final double scale;

  /**
   * Prepares for a design matrix.
   *
   * @param ridge the penalty on the sum of the rows' losses
   */
  Preconditioner(Tensor design, Objective objective, double ridge) {
    double bound = objective.largestCurvature() * design.size(0);
    int bits = design.session().map(mpc -> mpc.settings().fractionalBits()).orElse(MAX_BITS);
    for (Tensor block : design.size(1) > MAX_WIDTH ? design.split(MAX_WIDTH, 1) : List.of(design)) {
      int width = block.size(1);
      // More than rounding can take from an eigenvalue.
      double floor = ridge / bound + Math.scalb(4 * Math.sqrt(width), -Math.min(bits, MAX_BITS));
      Tensor gram = RoundedShares.rounded(block.t().matmul(block)).div(block.size(0));
      inverses.add(
          inverse(RoundedShares.rounded(gram.add(Tensor.eye(width).mul(floor))), width / floor));
    }
    scale = MARGIN / bound / inverses.size();
  }

  /** Its product with a matrix, times a factor. */
  Tensor times(Tensor matrix, double factor) {
    List<Tensor> parts = matrix.split(MAX_WIDTH, 0);
    return Tensor.cat(
            0,
            IntStream.range(0, parts.size())
                .mapToObj(i -> inverses.get(i).matmul(parts.get(i)))
                .toList())
        .mul(scale * factor);
  }

  /**
   * Never too large, and within a few percent if the trace is at most so many least eigenvalues.
   */
  private static Tensor inverse(Tensor matrix, double condition) {
    Tensor identity = Tensor.eye(matrix.size(0));
    Tensor inverse = RoundedShares.rounded(matrix.trace().reciprocal()).mul(identity.to(DType.INT));
    int hasty = (int) Math.ceil(StrictMath.log(condition) / StrictMath.log(2 * HASTE));
    for (int step = 0; step < hasty + EXACT_STEPS; step++) {
      Tensor longer = step < hasty ? RoundedShares.rounded(inverse.mul(HASTE)) : inverse;
      Tensor rest = identity.mul(2).sub(matrix.matmul(longer));
      inverse = RoundedShares.kept(longer.matmul(RoundedShares.rounded(rest)));
    }
    return inverse;
  }
}
