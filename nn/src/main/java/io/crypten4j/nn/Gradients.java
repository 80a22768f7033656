package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import java.util.List;

/**
 * Limits gradients between a backward pass and a step. No party learns whether any was too large.
 */
public final class Gradients {
  private static final double NORM_EPSILON = 1e-6;
  private static final int MOST_FACTOR_BITS = 30;

  private Gradients() {}

  /** Brings every element within {@code limit} of zero. */
  public static void clipByValue(List<Parameter> parameters, double limit) {
    Require.notNegative("the clipping limit", limit);
    for (Parameter parameter : parameters) {
      parameter.grad().ifPresent(gradient -> parameter.setGrad(gradient.clamp(-limit, limit)));
    }
  }

  /**
   * Scales all gradients by one factor, so that their joint Euclidean norm is at most {@code
   * maxNorm}.
   *
   * @return the norm before, which is secret if any gradient is
   */
  public static Tensor clipByNorm(List<Parameter> parameters, double maxNorm) {
    Require.that(
        maxNorm > 0 && Double.isFinite(maxNorm),
        "the largest norm",
        maxNorm,
        "a finite number above 0");
    List<Parameter> reached =
        parameters.stream().distinct().filter(p -> p.grad().isPresent()).toList();
    if (reached.isEmpty()) {
      return Tensor.scalar(0);
    }
    Tensor norm =
        Tensor.cat(0, reached.stream().map(p -> p.grad().orElseThrow().flatten()).toList()).norm();
    Tensor factor = factor(norm, maxNorm);
    for (Parameter parameter : reached) {
      parameter.setGrad(
          Precisions.full(Precisions.atSession(parameter.grad().orElseThrow().mul(factor))));
    }
    return norm;
  }

  /** A small factor needs more bits, and the bound on the results leaves room for them. */
  private static Tensor factor(Tensor norm, double maxNorm) {
    int bits = norm.isSecret() ? norm.shared().fractionalBits() : 0;
    int room = 60 - bits - Math.getExponent(maxNorm);
    Tensor fine =
        norm.withFractionalBits(Math.max(bits, Math.min(MOST_FACTOR_BITS, room))).add(NORM_EPSILON);
    Tensor over = fine.gt(maxNorm);
    Tensor limit = Tensor.scalar(maxNorm);
    return limit.div(fine.where(over, limit)).where(over, Tensor.scalar(1));
  }
}
