package io.crypten4j.data.internal.learn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Probe;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.model.Perceptron;
import io.crypten4j.data.internal.prepare.RoundedShares;
import io.crypten4j.nn.Layer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fits a linear model with a ridge penalty by a truncated Newton method. Each step solves for its
 * direction by Chebyshev's iteration of the fourth kind (Lottes, 2023), which needs neither a
 * division nor the Hessian as a matrix. So a step's traffic does not grow with the inputs.
 */
final class RidgeNewton {
  private static final int MAX_STEPS = 12;
  private static final int MAX_ITERATIONS = 10;

  /** Every step holds several numbers for each training row and margin. */
  private static final long MAX_MARGINS = 5_000_000;

  private final Objective objective;
  private final Tensor design;

  /** By coefficient, with none for the intercept. */
  private final Tensor penalties;

  private final double ridge;
  private @Nullable Preconditioner preconditioner;

  /** By input and margin, and last the intercepts. */
  private Tensor coefficients;

  RidgeNewton(Dataset data) {
    int[] rows = data.split().training();
    int inputs = data.x().size(1);
    if (data.outputs() > 2 && (long) rows.length * data.outputs() > MAX_MARGINS) {
      throw new DataException(
          "%s training rows times %s classes pass the limit of 5 million for linear models and trees; give --learner mlp, or merge classes"
              .formatted(rows.length, data.outputs()));
    }
    objective = new Objective(data, rows);
    design = objective.counted(data.inputs(rows).pad(new int[] {0, 1}, 1));
    // In 256ths, which fixed point holds exactly.
    ridge =
        Math.rint(
                256
                    * (data.isRegression()
                        ? 0.25 + Math.min(4, (double) inputs * inputs / rows.length)
                        : 1 + inputs / (2.0 * data.outputs())))
            / 256;
    penalties = Tensor.full(Shape.of(inputs, 1), ridge).pad(0, 0, 0, 1);
    coefficients = Tensor.zeros(inputs + 1, objective.width());
  }

  /** More rows can hold rarer classes, and each step from zero gains about 1 in log odds. */
  static int defaultSteps(Dataset data) {
    double odds = data.split().training().length * (data.outputs() - 1.0);
    return data.isRegression()
        ? 4
        : (int) Math.max(5, Math.min(MAX_STEPS, Math.round(StrictMath.log(odds))));
  }

  /** Takes the step of this number, from 0. The later ones are solved more exactly. */
  void step(int number) {
    if (preconditioner == null) {
      preconditioner = new Preconditioner(design, objective, ridge);
    }
    Objective.Derivatives derivatives =
        objective.at(RoundedShares.rounded(design.matmul(coefficients)));
    Tensor rest = pull(derivatives.residuals()).sub(coefficients.mul(penalties));
    Tensor move = Tensor.scalar(0);
    int iterations = Math.min(MAX_ITERATIONS, 2 + number);
    for (int k = 1; k <= iterations; k++) {
      Tensor push = preconditioner.times(RoundedShares.rounded(rest), (8.0 * k - 4) / (2 * k + 1));
      move = RoundedShares.rounded(move.mul((2.0 * k - 3) / (2 * k + 1)).add(push));
      coefficients = coefficients.add(move);
      if (k < iterations) {
        Tensor change = RoundedShares.rounded(design.matmul(move));
        Tensor curved = objective.isRegression() ? change : change.mul(derivatives.curvatures());
        rest = rest.sub(pull(curved)).sub(move.mul(penalties));
      }
    }
    coefficients = RoundedShares.kept(coefficients);
    Probe.stepped(List.of(Value.of(coefficients)));
  }

  private Tensor pull(Tensor byRow) {
    return design.t().matmul(RoundedShares.rounded(byRow));
  }

  Layer model() {
    int inputs = coefficients.size(0) - 1;
    Tensor all = objective.outputs(coefficients);
    return Perceptron.linear(all.narrow(0, 0, inputs).t(), all.select(0, inputs));
  }

  /** Goes on from a {@link #model}. */
  void load(Layer model) {
    List<Parameter> parts = model.parameters();
    Tensor all =
        Tensor.cat(0, parts.get(0).get().detach().t(), parts.get(1).get().detach().unsqueeze(0));
    coefficients = objective.margins(all);
  }
}
