package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import java.util.Optional;
import java.util.Random;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * {@code x W^T + b}. Both start uniform within {@code 1 / sqrt(inFeatures)} of zero, as in PyTorch.
 */
public final class Linear extends AbstractLayer {
  private final Parameter weight;
  private final @Nullable Parameter bias;

  /** A layer with fresh initial values, which differ between parties until it is made secret. */
  public Linear(int inFeatures, int outFeatures) {
    this(inFeatures, outFeatures, true);
  }

  /** A layer with or without a bias. */
  public Linear(int inFeatures, int outFeatures, boolean bias) {
    this(inFeatures, outFeatures, bias, new Random());
  }

  /** A layer whose initial values come from the generator. */
  public Linear(int inFeatures, int outFeatures, RandomGenerator random) {
    this(inFeatures, outFeatures, true, random);
  }

  /** A layer with or without a bias, whose initial values come from the generator. */
  public Linear(int inFeatures, int outFeatures, boolean bias, RandomGenerator random) {
    Require.sizes("Linear", inFeatures, outFeatures);
    this.weight =
        parameter(
            "weight", Initial.forFanIn(Shape.of(outFeatures, inFeatures), inFeatures, random));
    this.bias =
        bias
            ? parameter("bias", Initial.forFanIn(Shape.of(outFeatures), inFeatures, random))
            : null;
  }

  /** The weight, of shape {@code [outFeatures, inFeatures]}. */
  public Parameter weight() {
    return weight;
  }

  /** The bias, of shape {@code [outFeatures]}, if there is one. */
  public Optional<Parameter> bias() {
    return Optional.ofNullable(bias);
  }

  @Override
  public Tensor forward(Tensor input) {
    return bias == null ? input.linear(weight.get()) : input.linear(weight.get(), bias.get());
  }
}
