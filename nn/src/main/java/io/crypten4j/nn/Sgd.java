package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Precision;
import java.util.List;

/**
 * Stochastic gradient descent, with PyTorch's momentum. Secret updates are rounded without bias, so
 * those below the last place still add up.
 */
public final class Sgd extends Optimizer {
  private static final String BUFFER = "momentum_buffer";

  private final double momentum;
  private final boolean nesterov;
  private final double weightDecay;

  private Sgd(
      List<Parameter> parameters,
      double learningRate,
      double momentum,
      boolean nesterov,
      double weightDecay) {
    super(parameters, learningRate, momentum == 0 ? List.of() : List.of(BUFFER));
    this.momentum = Require.belowOne("the momentum", momentum);
    this.nesterov = nesterov;
    this.weightDecay = Require.notNegative("the weight decay", weightDecay);
  }

  /** Plain descent. */
  public static Sgd of(List<Parameter> parameters, double learningRate) {
    return of(parameters, learningRate, 0);
  }

  /** Descent with momentum, for which 0.9 is usual. */
  public static Sgd of(List<Parameter> parameters, double learningRate, double momentum) {
    return new Sgd(parameters, learningRate, momentum, false, 0);
  }

  /** A new optimiser like this one, with Nesterov's form of momentum. */
  public Sgd withNesterov() {
    requireUnused();
    Require.that(momentum > 0, "Nesterov's momentum", momentum, "more than 0");
    return new Sgd(parameters(), learningRate(), momentum, true, weightDecay);
  }

  /** A new optimiser like this one, which adds this multiple of a parameter to its gradient. */
  public Sgd withWeightDecay(double decay) {
    requireUnused();
    return new Sgd(parameters(), learningRate(), momentum, nesterov, decay);
  }

  @Override
  protected Tensor update(Tensor value, Tensor given, Slots slots) {
    Tensor gradient = Precision.isActive(Value.of(value)) ? given : Precisions.rounded(given);
    Tensor direction = weightDecay == 0 ? gradient : gradient.add(value.mul(weightDecay));
    if (momentum != 0) {
      Tensor buffer =
          slots.step() == 1 ? direction : slots.get(BUFFER).mul(momentum).add(direction);
      slots.set(BUFFER, buffer);
      direction = nesterov ? direction.add(buffer.mul(momentum)) : buffer;
    }
    return value.sub(direction.mul(learningRate()));
  }
}
