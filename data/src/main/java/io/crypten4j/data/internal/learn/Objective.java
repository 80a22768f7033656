package io.crypten4j.data.internal.learn;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.spi.tensor.Probe;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.prepare.RoundedShares;
import java.util.List;
import java.util.Optional;

/**
 * The loss on some rows, as a function of their margins: squared error, or cross entropy. Two
 * classes have one margin, the log odds of the second.
 */
final class Objective {
  /**
   * The share of the squared residual in a row's curvature. It has the Hessian's mean at the
   * optimum, and before that keeps any group of rows from moving by more than 3 in one step. So no
   * line search is needed.
   */
  private static final double RESIDUAL_SHARE = 1.0 / 3;

  /** Each class moves as if the others stood still, which alone would overshoot twofold. */
  private static final double RIVALRY = 1.5;

  /** Keeps a curvature positive despite the error of a sigmoid. */
  private static final double LEAST_CURVATURE = 0x1p-13;

  /** By row and margin. Both are zero in a row that does not count. */
  record Derivatives(Tensor residuals, Tensor curvatures) {}

  private final int outputs;
  private final Tensor targets;
  private final Optional<Tensor> matched;

  Objective(Dataset data, int[] rows) {
    outputs = data.outputs();
    targets = margins(data.targets(rows));
    matched = data.matched(rows).map(marks -> marks.unsqueeze(1));
  }

  /** The number of margins of a row. */
  int width() {
    return targets.size(1);
  }

  boolean isRegression() {
    return outputs == 1;
  }

  /** No row's curvature is larger. */
  double largestCurvature() {
    return isRegression() ? 1 : RESIDUAL_SHARE * rivalry() + LEAST_CURVATURE;
  }

  Derivatives at(Tensor margins) {
    Probe.loss(List.of(margins, targets), this::loss);
    if (isRegression()) {
      return new Derivatives(
          counted(targets.sub(margins)),
          matched
              .map(marks -> marks.to(DType.REAL))
              .orElseGet(() -> Tensor.ones(targets.size(0), 1)));
    }
    Tensor p = RoundedShares.rounded(outputs == 2 ? margins.sigmoid() : margins.softmax(1));
    Tensor residuals = targets.sub(p);
    // Whole weights first, so that only one rounding is waited for.
    Tensor mix = p.sub(p.mul(p)).mul(2).add(residuals.mul(residuals));
    Tensor curvatures = mix.mul(RESIDUAL_SHARE * rivalry()).add(LEAST_CURVATURE);
    return new Derivatives(counted(residuals), counted(curvatures));
  }

  /** Zero in the rows that do not count. */
  Tensor counted(Tensor byRow) {
    return RoundedShares.rounded(matched.map(byRow::keep).orElse(byRow));
  }

  /** From a last dimension of margins to one of a model's outputs. */
  Tensor outputs(Tensor margins) {
    return outputs == 2 ? margins.pad(1, 0) : margins;
  }

  /** The other way. */
  Tensor margins(Tensor scores) {
    return outputs == 2 ? scores.narrow(-1, 1, 1) : scores;
  }

  private double rivalry() {
    return outputs > 2 ? RIVALRY : 1;
  }

  /** For the inspector's curve, from a simulation's margins and targets. */
  private double loss(List<PlainTensor> values) {
    Tensor margins = Tensor.of(values.get(0));
    Tensor truth = Tensor.of(values.get(1));
    if (isRegression()) {
      return margins.mseLoss(truth).item() / 2;
    }
    return (outputs == 2
            ? margins.binaryCrossEntropyWithLogits(truth)
            : margins.crossEntropy(truth))
        .item();
  }
}
