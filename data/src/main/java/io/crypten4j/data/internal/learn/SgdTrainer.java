package io.crypten4j.data.internal.learn;

import static io.crypten4j.core.spi.words.ring.Counts.ceilDiv;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Probe;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Casts;
import io.crypten4j.core.spi.tensor.ops.Precision;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.model.Perceptron;
import io.crypten4j.data.internal.prepare.RoundedShares;
import io.crypten4j.data.internal.prepare.Split;
import io.crypten4j.nn.Checkpoints;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sgd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntConsumer;

/**
 * Gradient descent with momentum, on plain and secret tensors alike. Nobody sees the loss, so
 * nothing can be tuned on the way: every choice follows from the public sizes alone.
 */
final class SgdTrainer implements TabularLearner.Trainer {
  private static final int STEPS = 500;
  private static final int CHECKPOINT_STEPS = 50;
  private static final int MIN_EPOCHS = 8;
  private static final int MAX_EPOCHS = 100;
  private static final int MIN_BATCH = 64;
  private static final int MAX_BATCH = 256;
  private static final int SCORED_AT_ONCE = 4096;
  private static final double MAX_WEIGHT = 8;
  private static final double MOMENTUM = 0.9;

  /**
   * In standard deviations of the label. A larger error pulls no harder, so no row derails a step.
   */
  private static final double MAX_ERROR = 3;

  private final SgdLearner options;
  private final Dataset data;
  private final int batches;
  private final Layer model;
  private final Optimizer sgd;

  SgdTrainer(SgdLearner options, Dataset data) {
    this.options = options;
    this.data = data;
    int rows = data.split().training().length;
    batches = ceilDiv(rows, Math.max(MIN_BATCH, Math.min(MAX_BATCH, rows / 16)));
    List<Integer> widths = new ArrayList<>(options.hidden());
    widths.add(data.outputs());
    Layer plain = Perceptron.of(data.x().size(1), widths, new Random(options.seed() + 1));
    model = data.labelOwner().map(owner -> secret(plain, owner)).orElse(plain);
    sgd = Sgd.of(model.parameters(), learningRate(), MOMENTUM).withWeightDecay(weightDecay());
  }

  /** All parties know the first weights, so none that might cheat is asked for them. */
  private static Layer secret(Layer plain, Party owner) {
    Session mpc = owner.session();
    if (!mpc.settings().protocol().catchesCheaters()) {
      return plain.secret(owner);
    }
    for (Parameter parameter : plain.parameters()) {
      Value constant = Casts.constant(Context.of(mpc), (Plain) Value.of(parameter.get()));
      parameter.set(Tensor.of(Precision.rounded(constant)));
    }
    return plain;
  }

  @Override
  public Layer model() {
    return model;
  }

  @Override
  public int epochs() {
    return options
        .epochs()
        .orElse(Math.max(MIN_EPOCHS, Math.min(MAX_EPOCHS, ceilDiv(STEPS, batches))));
  }

  /** Whole epochs, but enough steps to dwarf the cost of saving; and the end. */
  @Override
  public boolean isCheckpoint(int epochsDone) {
    return epochsDone == epochs() || epochsDone % ceilDiv(CHECKPOINT_STEPS, batches) == 0;
  }

  @Override
  public void save(Checkpoints checkpoints, int epochsDone, Map<String, String> notes) {
    checkpoints.save(model, sgd, epochsDone, notes);
  }

  @Override
  public int restore(Checkpoints checkpoints) {
    return Math.toIntExact(checkpoints.restore(model, sgd));
  }

  @Override
  public void fit(int start, IntConsumer epochsDone) {
    Optional<Tensor> weights = data.matched().map(this::weights);
    Random random = new Random(~options.seed());
    epochsDone.accept(start);
    for (int epoch = 0; epoch < epochs(); epoch++) {
      // Drawn for past epochs too, so that a resumed run gets the same batches.
      int[] order = Split.shuffled(data.split().training(), random);
      if (epoch < start) {
        continue;
      }
      for (int batch = 0; batch < batches; batch++) {
        // Batches of equal size: a short last one would take a full step on a few rows.
        int[] rows =
            Arrays.copyOfRange(order, part(order.length, batch), part(order.length, batch + 1));
        sgd.setLearningRate(learningRate() * (1 - (epoch + (double) batch / batches) / epochs()));
        TrafficEstimate traffic = new TrafficEstimate(data);
        sgd.zeroGrad();
        Tensor output = model.forward(data.inputs(rows));
        Tensor target = data.targets(rows);
        Probe.loss(List.of(output, target), this::loss);
        Tensor gradient = lossGradient(output.detach(), target);
        output.backward(
            weights.map(all -> gradient.mul(Dataset.select(all, rows))).orElse(gradient));
        sgd.step();
        if (epoch == start && batch == 0) {
          traffic.stepDone((long) (epochs() - start) * batches - 1);
        }
      }
      if (epoch + 1 == epochs() && data.isRegression() && options.unbiased()) {
        removeBias();
      }
      epochsDone.accept(epoch + 1);
    }
  }

  /** After a hidden join, the rows that count make up for those that do not. */
  private Tensor weights(Tensor matched) {
    Tensor weight = matched.to(DType.REAL).mean().clampMin(1 / MAX_WEIGHT).reciprocal();
    return RoundedShares.kept(weight.keep(matched)).unsqueeze(1);
  }

  /** Huber's loss aims between the mean and the median, and amounts must add up. */
  private void removeBias() {
    int[] all = data.split().training();
    Tensor total = Tensor.scalar(0);
    for (int start = 0; start < all.length; start += SCORED_AT_ONCE) {
      int[] rows = Arrays.copyOfRange(all, start, Math.min(all.length, start + SCORED_AT_ONCE));
      Tensor errors = data.targets(rows).sub(model.forward(data.inputs(rows)).detach()).flatten();
      total = total.add(data.matched(rows).map(errors::keep).orElse(errors).sum());
    }
    Tensor count =
        data.matched(all)
            .map(marks -> marks.to(DType.REAL).sum())
            .orElse(Tensor.scalar(all.length));
    List<Parameter> parameters = model.parameters();
    Parameter bias = parameters.get(parameters.size() - 1);
    bias.set(RoundedShares.kept(bias.get().detach().add(total.div(count))));
  }

  /**
   * Of Huber's loss or of cross entropy. The loss itself would cost rounds, and nobody may see it.
   */
  private Tensor lossGradient(Tensor output, Tensor target) {
    Tensor error =
        data.isRegression()
            ? output.sub(target).clamp(-MAX_ERROR, MAX_ERROR)
            : output.softmax(1).sub(target);
    return error.div(output.size(0));
  }

  /** For the inspector's curve, from a simulation's output and target. */
  private double loss(List<PlainTensor> batch) {
    Tensor output = Tensor.of(batch.get(0));
    Tensor target = Tensor.of(batch.get(1));
    if (!data.isRegression()) {
      return output.crossEntropy(target).plain().item();
    }
    Tensor error = output.sub(target);
    Tensor limited = error.clamp(-MAX_ERROR, MAX_ERROR);
    return limited.mul(error.sub(limited.div(2))).mean().plain().item();
  }

  /** The curvature of the loss grows with the width of a layer. */
  private double learningRate() {
    int widest = options.hidden().stream().reduce(32, Math::max);
    return (data.isRegression() ? 0.15 : 0.2) * Math.sqrt(32.0 / widest);
  }

  /** A fixed prior on the weights, which counts for less as the rows grow. */
  private double weightDecay() {
    return Math.min(0.02, (data.isRegression() ? 2.0 : 5.0) / data.split().training().length);
  }

  private int part(int rows, int batch) {
    return (int) ((long) rows * batch / batches);
  }
}
