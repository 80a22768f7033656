package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stochastic gradient descent, with PyTorch's momentum. Secret updates are rounded without bias, so
 * those below the last place still add up.
 */
public final class Sgd implements Optimizer {
  private final List<Parameter> parameters;
  private final @Nullable Tensor[] velocities;
  private final double momentum;
  private double learningRate;

  private Sgd(List<Parameter> parameters, double learningRate, double momentum) {
    if (!(momentum >= 0 && momentum < 1)) {
      throw new IllegalArgumentException(
          "the momentum is " + momentum + "; expected at least 0 and less than 1");
    }
    this.parameters = List.copyOf(parameters);
    this.velocities = new Tensor[parameters.size()];
    this.momentum = momentum;
    setLearningRate(learningRate);
  }

  /** Plain descent. */
  public static Sgd of(List<Parameter> parameters, double learningRate) {
    return new Sgd(parameters, learningRate, 0);
  }

  /** Descent with momentum, for which 0.9 is usual. */
  public static Sgd of(List<Parameter> parameters, double learningRate, double momentum) {
    return new Sgd(parameters, learningRate, momentum);
  }

  @Override
  public void zeroGrad() {
    parameters.forEach(Parameter::zeroGrad);
  }

  @Override
  public void step() {
    for (int i = 0; i < velocities.length; i++) {
      Parameter parameter = parameters.get(i);
      Tensor direction = parameter.grad().orElse(null);
      if (direction == null) {
        continue;
      }
      if (momentum != 0) {
        Tensor velocity = velocities[i];
        direction = velocity == null ? direction : velocity.mul(momentum).add(direction);
        velocities[i] = direction;
      }
      parameter.set(parameter.get().detach().sub(direction.mul(learningRate)));
    }
  }

  @Override
  public double learningRate() {
    return learningRate;
  }

  @Override
  public void setLearningRate(double learningRate) {
    if (!(learningRate >= 0 && Double.isFinite(learningRate))) {
      throw new IllegalArgumentException(
          "the learning rate is " + learningRate + "; expected a finite number of at least 0");
    }
    this.learningRate = learningRate;
  }
}
