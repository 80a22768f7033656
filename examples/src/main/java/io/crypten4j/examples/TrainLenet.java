package io.crypten4j.examples;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.nn.Batch;
import io.crypten4j.nn.Batches;
import io.crypten4j.nn.Conv;
import io.crypten4j.nn.Flatten;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Pool;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.Sgd;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Trains LeNet on Fashion-MNIST, in secret or in the clear, with one program. Both start from the
 * same weights and see the same batches, so their accuracies show what fixed point costs.
 *
 * <p>The argument is {@code secret} or {@code plain}. In secret, one party has the images and the
 * other the labels, and only the number of right answers on the test set is revealed.
 */
public final class TrainLenet {
  private static final int BATCH = 128;

  private TrainLenet() {}

  /** The properties {@code epochs}, {@code rows}, {@code seed} and {@code data} change the run. */
  public static void main(String[] args) {
    String mode = String.join(" ", args);
    if (!mode.equals("secret") && !mode.equals("plain")) {
      System.err.println("TrainLenet: the argument is '" + mode + "'; expected secret or plain");
      System.exit(2);
    }
    Run run =
        new Run(
            Path.of(System.getProperty("data", FashionMnist.DEBIAN_FOLDER.toString())),
            Integer.getInteger("rows", 60_000),
            Integer.getInteger("epochs", 1),
            Long.getLong("seed", 1));
    long start = System.nanoTime();
    double accuracy = mode.equals("secret") ? run.secret() : run.plain();
    System.out.printf(
        Locale.ROOT,
        "%s: accuracy %.4f after %.0f s%n",
        mode,
        accuracy,
        (System.nanoTime() - start) / 1e9);
  }

  /** A run gives the accuracy on the test set. */
  record Run(Path folder, int rows, int epochs, long seed) {
    double plain() {
      return train(lenet(), (owner, values) -> Tensor.of(values.get()));
    }

    double secret() {
      Map<String, Double> accuracy =
          Session.localResults(
              List.of("images", "labels"),
              Settings.defaults(),
              mpc ->
                  train(
                      lenet().secret(mpc.party("images")),
                      (owner, values) -> Tensor.secret(mpc.party(owner), values)));
      return Objects.requireNonNull(accuracy.get("labels"));
    }

    private Layer lenet() {
      Random random = new Random(seed);
      return Sequential.of(
          x -> x.reshape(-1, 1, 28, 28),
          Conv.conv2d(1, 20, 5, random),
          Pool.max2d(2),
          Tensor::relu,
          Conv.conv2d(20, 50, 5, random),
          Pool.max2d(2),
          Tensor::relu,
          new Flatten(),
          new Linear(800, 500, random),
          Tensor::relu,
          new Linear(500, 10, random));
    }

    private double train(Layer model, BiFunction<String, Supplier<PlainTensor>, Tensor> input) {
      FashionMnist training = new FashionMnist(folder, "train", rows);
      Batches batches =
          Batches.shuffled(
              input.apply("images", training::images),
              input.apply("labels", training::labels),
              BATCH,
              seed);
      Optimizer sgd = Sgd.of(model.parameters(), 0.05, 0.9);
      for (int epoch = 0; epoch < epochs; epoch++) {
        for (Batch batch : batches) {
          sgd.zeroGrad();
          model.forward(batch.x()).crossEntropy(batch.y()).backward();
          sgd.step();
        }
      }

      FashionMnist test = new FashionMnist(folder, "t10k", rows);
      Tensor labels = input.apply("labels", test::labels);
      Tensor right = Tensor.scalar(0);
      for (Batch batch : Batches.inOrder(input.apply("images", test::images), labels, BATCH)) {
        right =
            right.add(Tensor.noGrad(() -> model.forward(batch.x()).argmax(1).eq(batch.y()).sum()));
      }
      return right.reveal().item() / labels.numel();
    }
  }
}
