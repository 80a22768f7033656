package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import java.util.Arrays;

/** A leaky ReLU whose slopes are learnt. They start at 0.25. */
public final class PRelu extends AbstractLayer {
  private final Parameter weight;

  /** With one slope for all, or one for each channel along dimension 1. */
  public PRelu(int slopes) {
    weight = parameter("weight", Tensor.full(Shape.of(Require.sizes("PRelu", slopes)), 0.25));
  }

  /** The slopes. */
  public Parameter weight() {
    return weight;
  }

  @Override
  public Tensor forward(Tensor input) {
    int slopes = weight.get().numel();
    int[] sizes = new int[input.dim()];
    Arrays.fill(sizes, 1);
    if (slopes > 1) {
      Require.that(
          input.dim() >= 2 && input.size(1) == slopes,
          "PRelu: the input's shape",
          input.shape(),
          "[batch, " + slopes + ", ...]");
      sizes[1] = slopes;
    }
    return input.prelu(weight.get().reshape(sizes));
  }
}
