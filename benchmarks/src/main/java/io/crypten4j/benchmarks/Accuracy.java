package io.crypten4j.benchmarks;

import io.crypten4j.autograd.Tensor;
import java.util.List;
import java.util.Optional;

/**
 * How far a workload's outputs are from plaintext.
 *
 * @param maxError the largest error of any element
 * @param weightError that of a training step's new weights
 * @param gradientError the largest error of a gradient, as a part of that gradient's length
 */
record Accuracy(double maxError, double weightError, double gradientError) {
  /** Less than a step moves the last layer. */
  private static final double WEIGHT_TOLERANCE = 1e-4;

  private static final double GRADIENT_TOLERANCE = 0.02;

  static Accuracy of(Workload workload, List<Tensor> got, List<Tensor> expected) {
    double any = 0;
    double weights = 0;
    double gradients = 0;
    for (int i = 0; i < got.size(); i++) {
      Tensor gap = got.get(i).sub(expected.get(i));
      double error = gap.abs().max().item();
      any = Math.max(any, error);
      if (workload.training() && i % 2 == 0) {
        weights = Math.max(weights, error);
      } else if (workload.training()) {
        gradients = Math.max(gradients, gap.norm().div(expected.get(i).norm()).item());
      }
    }
    return new Accuracy(any, weights, gradients);
  }

  /** What is wrong, if anything is. */
  Optional<String> fault(Workload workload) {
    return beyond("its error", maxError, workload.tolerance())
        .or(() -> beyond("a gradient's relative error", gradientError, GRADIENT_TOLERANCE))
        .or(() -> beyond("a new weight's error", weightError, WEIGHT_TOLERANCE));
  }

  private static Optional<String> beyond(String what, double error, double tolerance) {
    return error <= tolerance
        ? Optional.empty()
        : Optional.of(what + " is " + error + ", and may be " + tolerance);
  }
}
