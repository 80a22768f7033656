package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.random.RandomGenerator;

/**
 * {@code x W^T + b}. Both start uniform within {@code 1 / sqrt(inFeatures)} of zero, as in PyTorch.
 */
public final class Linear implements Layer {
  private final Parameter weight;
  private final Parameter bias;

  /** A layer with fresh initial values, which differ between parties until it is made secret. */
  public Linear(int inFeatures, int outFeatures) {
    this(inFeatures, outFeatures, new Random());
  }

  /** A layer whose initial values come from the generator. */
  public Linear(int inFeatures, int outFeatures, RandomGenerator random) {
    if (inFeatures < 1 || outFeatures < 1) {
      throw new IllegalArgumentException(
          "Linear: the sizes are " + inFeatures + " and " + outFeatures + "; expected at least 1");
    }
    double bound = 1 / Math.sqrt(inFeatures);
    weight = uniform(Shape.of(outFeatures, inFeatures), bound, random);
    bias = uniform(Shape.of(outFeatures), bound, random);
  }

  private static Parameter uniform(Shape shape, double bound, RandomGenerator random) {
    double[] values = new double[shape.numel()];
    Arrays.setAll(values, i -> (2 * random.nextDouble() - 1) * bound);
    return new Parameter(Tensor.of(values, shape));
  }

  /** The weight, of shape {@code [outFeatures, inFeatures]}. */
  public Parameter weight() {
    return weight;
  }

  /** The bias, of shape {@code [outFeatures]}. */
  public Parameter bias() {
    return bias;
  }

  @Override
  public Tensor forward(Tensor input) {
    return input.linear(weight.get(), bias.get());
  }

  @Override
  public Map<String, Parameter> namedParameters() {
    Map<String, Parameter> named = new LinkedHashMap<>();
    named.put("weight", weight);
    named.put("bias", bias);
    return named;
  }
}
