package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Standardises each example over its last dimensions. */
public final class LayerNorm extends AbstractLayer {
  private final Shape normalizedShape;
  private final @Nullable Parameter weight;
  private final @Nullable Parameter bias;
  private final double epsilon;

  /** Over last dimensions of these sizes, with a weight, a bias and an epsilon of 1e-5. */
  public LayerNorm(int... normalizedShape) {
    this(Shape.of(normalizedShape), 1e-5, true, true);
  }

  /** With a weight if it is affine, and then with or without a bias. */
  public LayerNorm(Shape normalizedShape, double epsilon, boolean affine, boolean bias) {
    Require.sizes("LayerNorm", normalizedShape.toArray());
    this.normalizedShape = normalizedShape;
    this.epsilon = Require.notNegative("LayerNorm: epsilon", epsilon);
    this.weight = affine ? parameter("weight", Tensor.full(normalizedShape, 1)) : null;
    this.bias = affine && bias ? parameter("bias", Tensor.full(normalizedShape, 0)) : null;
  }

  /** The sizes of the last dimensions. */
  public Shape normalizedShape() {
    return normalizedShape;
  }

  /** The factors, if there are any. */
  public Optional<Parameter> weight() {
    return Optional.ofNullable(weight);
  }

  /** The offsets, if there are any. */
  public Optional<Parameter> bias() {
    return Optional.ofNullable(bias);
  }

  /** What is added to the variance. */
  public double epsilon() {
    return epsilon;
  }

  @Override
  public Tensor forward(Tensor input) {
    return input.layerNorm(normalizedShape, valueOf(weight), valueOf(bias), epsilon);
  }
}
