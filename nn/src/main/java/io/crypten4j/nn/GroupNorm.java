package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Standardises each example's groups of channels. With one channel a group it is instance norm. */
public final class GroupNorm extends AbstractLayer {
  private final int groups;
  private final @Nullable Parameter weight;
  private final @Nullable Parameter bias;
  private final double epsilon;

  /** With a weight, a bias and an epsilon of 1e-5. */
  public GroupNorm(int groups, int channels) {
    this(groups, channels, 1e-5, true);
  }

  /** With a weight and a bias if it is affine. */
  public GroupNorm(int groups, int channels, double epsilon, boolean affine) {
    Require.sizes("GroupNorm", groups, channels);
    this.groups =
        Require.that(
            channels % groups == 0,
            "GroupNorm: the number of groups",
            groups,
            "a divisor of " + channels);
    this.epsilon = Require.notNegative("GroupNorm: epsilon", epsilon);
    this.weight = affine ? parameter("weight", Tensor.ones(channels)) : null;
    this.bias = affine ? parameter("bias", Tensor.zeros(channels)) : null;
  }

  /** The number of groups. */
  public int groups() {
    return groups;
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
    return input.groupNorm(groups, valueOf(weight), valueOf(bias), epsilon);
  }
}
