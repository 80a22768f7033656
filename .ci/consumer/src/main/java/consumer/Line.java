package consumer;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.nn.Batch;
import io.crypten4j.nn.Batches;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sgd;

/** Learns 2a - b + 0.5, where one party holds a and the labels, and the other holds b. */
final class Line {
  private static final double[][] A = {{-1}, {-1}, {1}, {1}};
  private static final double[][] B = {{-1}, {1}, {-1}, {1}};
  private static final double[][] LABELS = {{-0.5}, {-2.5}, {3.5}, {1.5}};

  private Line() {}

  static double[] trainAndPredict(Session mpc) {
    Tensor a = Tensor.secret(mpc.party(0), () -> PlainTensor.of(A));
    Tensor b = Tensor.secret(mpc.party(1), () -> PlainTensor.of(B));
    Tensor x = Tensor.cat(1, a, b);
    Tensor y = Tensor.secret(mpc.party(0), () -> PlainTensor.of(LABELS));
    Layer model = new Linear(2, 1).secret(mpc.party(0));
    Optimizer sgd = Sgd.of(model.parameters(), 0.2);
    for (int epoch = 0; epoch < 30; epoch++) {
      for (Batch batch : Batches.shuffled(x, y, 4)) {
        sgd.zeroGrad();
        model.forward(batch.x()).mseLoss(batch.y()).backward();
        sgd.step();
      }
    }
    return model.forward(x).reveal().toDoubles();
  }
}
