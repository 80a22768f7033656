package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Faults;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.MeanSquares;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Standardises each channel of {@code [batch, channels, ...]}, with any number of spatial
 * dimensions: in training by the batch's statistics, and in evaluation by their running averages.
 * These are secret once a secret batch has passed.
 */
public final class BatchNorm extends AbstractLayer {
  private final @Nullable Parameter weight;
  private final @Nullable Parameter bias;
  private final double epsilon;
  private final double momentum;
  private final Parameter runningMean;
  private final Parameter runningVar;
  private final Parameter batches;

  /** With a weight, a bias, an epsilon of 1e-5 and a momentum of 0.1. */
  public BatchNorm(int channels) {
    this(channels, 1e-5, 0.1, true);
  }

  /**
   * With a weight and a bias if it is affine. The momentum is a new batch's part in the averages.
   */
  public BatchNorm(int channels, double epsilon, double momentum, boolean affine) {
    Require.sizes("BatchNorm", channels);
    this.epsilon = Require.notNegative("BatchNorm: epsilon", epsilon);
    this.momentum = Require.fraction("BatchNorm: the momentum", momentum);
    this.weight = affine ? parameter("weight", Tensor.ones(channels)) : null;
    this.bias = affine ? parameter("bias", Tensor.zeros(channels)) : null;
    this.runningMean = buffer("running_mean", Tensor.zeros(channels));
    this.runningVar = buffer("running_var", Tensor.ones(channels));
    this.batches = buffer("num_batches_tracked", Tensor.scalar(0));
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

  /** A new batch's part in the running averages. */
  public double momentum() {
    return momentum;
  }

  /** The running average of each channel's mean. */
  public Tensor runningMean() {
    return runningMean.get();
  }

  /** The running average of each channel's sample variance. */
  public Tensor runningVar() {
    return runningVar.get();
  }

  @Override
  public Tensor forward(Tensor input) {
    int channels = runningMean().numel();
    Require.that(
        input.dim() >= 2 && input.size(1) == channels,
        "BatchNorm: the input's shape",
        input.shape(),
        "[batch, " + channels + ", ...]");
    if (!isTraining()) {
      return input.batchNorm(runningMean(), runningVar(), valueOf(weight), valueOf(bias), epsilon);
    }
    Require.that(
        input.numel() > channels,
        "BatchNorm: the input's shape",
        input.shape(),
        "more than one value a channel, or eval()");
    Tensor output = input.batchNorm(valueOf(weight), valueOf(bias), epsilon);
    int[] others = IntStream.range(0, input.dim()).filter(dim -> dim != 1).toArray();
    track(runningMean, input.detach().mean(others));
    // Raw amounts have a variance beyond the range of a product, and it matters only in evaluation.
    Value variance =
        MeanSquares.meanSquare(
            Value.of(input), others, true, (double) input.numel() / channels - 1, true);
    Faults.excuse(variance);
    track(runningVar, Tensor.of(variance).flatten());
    batches.set(batches.get().add(1));
    return output;
  }

  private void track(Parameter average, Tensor latest) {
    Tensor change = Precisions.full(latest.sub(average.get())).mul(momentum);
    average.set(Precisions.full(average.get().add(change)));
  }
}
