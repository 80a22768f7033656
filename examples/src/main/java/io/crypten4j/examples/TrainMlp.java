package io.crypten4j.examples;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.Session;
import io.crypten4j.nn.Batch;
import io.crypten4j.nn.Batches;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.Sgd;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;

/**
 * Trains a 784-128-128-10 network on Fashion-MNIST. One party has the images and the other the
 * labels. The weights stay secret too, and only the number of right answers on the test set is
 * revealed.
 *
 * <p>With no arguments both parties and the dealer are threads. With {@code CLUSTER_FILE KEY_FILE}
 * this process is one party; {@code crypten dealer} is the third member.
 */
public final class TrainMlp {
  private TrainMlp() {}

  /** The properties {@code epochs}, {@code rows} and {@code data} change the run. */
  public static void main(String[] args) {
    if (args.length != 0 && args.length != 2) {
      System.err.println("usage: TrainMlp [CLUSTER_FILE KEY_FILE]");
      System.exit(2);
    }
    Path folder = Path.of(System.getProperty("data", FashionMnist.DEBIAN_FOLDER.toString()));
    Consumer<Session> program =
        mpc ->
            train(
                mpc,
                folder,
                Integer.getInteger("rows", 60_000),
                Integer.getInteger("epochs", 5),
                new Random(),
                mpc.publicSeed());
    if (args.length == 0) {
      Session.local(List.of("images", "labels"), program);
      return;
    }
    try (Session mpc =
        Session.connect(Cluster.read(Path.of(args[0])), MemberKey.read(Path.of(args[1])), "mlp")) {
      program.accept(mpc);
    }
  }

  /** Returns the accuracy on the test set after the last epoch. */
  static double train(Session mpc, Path folder, int rows, int epochs, Random weights, long order) {
    FashionMnist training = new FashionMnist(folder, "train", rows);
    FashionMnist test = new FashionMnist(folder, "t10k", rows);
    Tensor x = Tensor.secret(mpc.party(0), training::images);
    Tensor y = Tensor.secret(mpc.party(1), training::labels);
    Tensor testX = Tensor.secret(mpc.party(0), test::images);
    Tensor testY = Tensor.secret(mpc.party(1), test::labels);

    Layer model =
        Sequential.of(
                new Linear(784, 128, weights),
                Tensor::relu,
                new Linear(128, 128, weights),
                Tensor::relu,
                new Linear(128, 10, weights))
            .secret(mpc.party(0));
    Optimizer sgd = Sgd.of(model.parameters(), 0.05, 0.9);
    Batches batches = Batches.shuffled(x, y, 128, order);
    double accuracy = 0;
    for (int epoch = 1; epoch <= epochs; epoch++) {
      for (Batch batch : batches) {
        sgd.zeroGrad();
        model.forward(batch.x()).crossEntropy(batch.y()).backward();
        sgd.step();
      }
      Tensor right = Tensor.noGrad(() -> model.forward(testX).argmax(1).eq(testY).sum());
      accuracy = right.reveal().item() / testY.numel();
      if (mpc.party(0).isSelf()) {
        System.out.printf(
            Locale.ROOT,
            "epoch %d: accuracy %.4f after %d s%n",
            epoch,
            accuracy,
            mpc.cost().elapsed().toSeconds());
      }
    }
    return accuracy;
  }
}
