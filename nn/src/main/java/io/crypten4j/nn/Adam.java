package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.AdamStep;
import java.util.List;

/**
 * Adam and AdamW, with PyTorch's defaults. Secret averages keep enough bits for any gradient from
 * 1e-8 up to 2^17 in size, where it saturates. What a step moves below a parameter's last place is
 * carried over to the next.
 */
public final class Adam extends Optimizer {
  private static final String MEAN = "mean";
  private static final String SQUARES = "squares";
  private static final String LARGE_SQUARES = "large_squares";
  private static final String REMAINDER = "remainder";
  private static final int STEP_BITS = 32;

  private final double beta1;
  private final double beta2;
  private final double epsilon;
  private final double weightDecay;
  private final boolean decoupled;

  private Adam(
      List<Parameter> parameters,
      double learningRate,
      double beta1,
      double beta2,
      double epsilon,
      double weightDecay,
      boolean decoupled) {
    super(parameters, learningRate, List.of(MEAN, SQUARES, LARGE_SQUARES, REMAINDER));
    this.beta1 = Require.belowOne("beta1", beta1);
    this.beta2 = Require.belowOne("beta2", beta2);
    this.epsilon = Require.fraction("epsilon", epsilon);
    this.weightDecay = Require.notNegative("the weight decay", weightDecay);
    this.decoupled = decoupled;
  }

  /** Adam with betas of 0.9 and 0.999, an epsilon of 1e-8, and no weight decay. */
  public static Adam of(List<Parameter> parameters, double learningRate) {
    return new Adam(parameters, learningRate, 0.9, 0.999, 1e-8, 0, false);
  }

  /** AdamW, whose weight decay of 0.01 shrinks parameters directly, not through the gradient. */
  public static Adam adamW(List<Parameter> parameters, double learningRate) {
    return new Adam(parameters, learningRate, 0.9, 0.999, 1e-8, 0.01, true);
  }

  /** A new optimiser like this one, with these decays of the mean and of the mean square. */
  public Adam withBetas(double first, double second) {
    requireUnused();
    return new Adam(parameters(), learningRate(), first, second, epsilon, weightDecay, decoupled);
  }

  /** A new optimiser like this one, which adds this to the root of the mean square. */
  public Adam withEpsilon(double added) {
    requireUnused();
    return new Adam(parameters(), learningRate(), beta1, beta2, added, weightDecay, decoupled);
  }

  /** A new optimiser like this one, with this weight decay. */
  public Adam withWeightDecay(double decay) {
    requireUnused();
    return new Adam(parameters(), learningRate(), beta1, beta2, epsilon, decay, decoupled);
  }

  @Override
  protected Tensor update(Tensor value, Tensor gradient, Slots slots) {
    long step = slots.step();
    boolean decays = weightDecay != 0;
    AdamStep next =
        AdamStep.of(
            Value.of(decays && !decoupled ? gradient.add(value.mul(weightDecay)) : gradient),
            Value.of(slots.get(MEAN)),
            Value.of(slots.get(SQUARES)),
            Value.of(slots.get(LARGE_SQUARES)),
            new AdamStep.Weights(weight(beta1, step), weight(beta2, step), epsilon));
    Tensor change = finely(Tensor.of(next.direction()), learningRate()).add(slots.get(REMAINDER));
    if (decays && decoupled) {
      change = change.add(finely(value, learningRate() * weightDecay));
    }
    Tensor applied = Precisions.rounded(Precisions.atSession(change));
    slots.set(MEAN, Tensor.of(next.mean()));
    slots.set(SQUARES, Tensor.of(next.squares()));
    slots.set(LARGE_SQUARES, Tensor.of(next.largeSquares()));
    slots.set(REMAINDER, change.isSecret() ? change.sub(applied) : Tensor.full(value.shape(), 0));
    return value.sub(applied);
  }

  /** The latest term's part in an average that is corrected for its start at zero. */
  private static double weight(double beta, long step) {
    return (1 - beta) / (1 - StrictMath.pow(beta, (double) step));
  }

  private static Tensor finely(Tensor x, double factor) {
    return x.withFractionalBits(STEP_BITS).mul(factor);
  }
}
