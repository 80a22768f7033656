package io.crypten4j.test;

import static io.crypten4j.test.Reference.ULP;
import static io.crypten4j.test.Reference.assertClose;
import static io.crypten4j.test.Reference.plain;
import static io.crypten4j.test.Reference.uniform;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.Sgd;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Plain and secret training follow formulas that are written out in ND4J. */
@ParameterizedClass
@MethodSource(Setup.ALL)
@Tag("long")
record TrainingContractTest(Setup setup) {
  private static final int ROWS = 8;
  private static final int CLASSES = 3;

  // Multiples of 1/16 make the first forward pass exact, so no ReLU falls on the wrong side.
  private static final double STEP = 1.0 / 16;
  private static final INDArray X = uniform(1, 1, STEP, ROWS, 4);
  private static final INDArray W1 = uniform(2, 0.5, STEP, 5, 4);
  private static final INDArray B1 = uniform(3, 0.5, STEP, 5);
  private static final INDArray W2 = uniform(4, 0.5, STEP, CLASSES, 5);
  private static final INDArray B2 = uniform(5, 0.5, STEP, CLASSES);
  private static final INDArray Y = uniform(6, 1, STEP, ROWS, CLASSES);

  /**
   * Softmax is right to 24 units, so the gradient at the logits to 24 / 8 + 1 = 4. A weight's
   * gradient adds 8 rows of that, times activations of at most 2.5, and is rounded once.
   */
  private static final double GRADIENT_TOLERANCE = (ROWS * 4 * 2.5 + 1) * ULP;

  /** A program that takes its way of entering tensors, so that it runs plain and secret alike. */
  private interface Program extends Function<Function<PlainTensor, Tensor>, List<PlainTensor>> {}

  @Test
  void gradientsOfCrossEntropy() {
    long[] labels = IntStream.range(0, ROWS).mapToLong(row -> row % CLASSES).toArray();
    INDArray oneHot = Nd4j.zeros(DOUBLE, ROWS, CLASSES);
    IntStream.range(0, ROWS).forEach(row -> oneHot.putScalar(row, labels[row], 1));
    checkGradients(
        Tensor::crossEntropy,
        PlainTensor.ofLongs(labels),
        logits -> {
          INDArray powers = Transforms.exp(logits);
          return powers.divColumnVector(powers.sum(true, 1)).sub(oneHot).div(ROWS);
        });
  }

  @Test
  void gradientsOfMeanSquaredError() {
    checkGradients(Tensor::mseLoss, plain(Y), logits -> logits.sub(Y).mul(2.0 / Y.length()));
  }

  private void checkGradients(
      BinaryOperator<Tensor> loss, PlainTensor target, UnaryOperator<INDArray> lossGradient) {
    INDArray active = X.mmul(W1.transpose()).addRowVector(B1).gt(0).castTo(DOUBLE);
    INDArray hidden = X.mmul(W1.transpose()).addRowVector(B1).mul(active);
    INDArray atLogits = lossGradient.apply(hidden.mmul(W2.transpose()).addRowVector(B2));
    INDArray atHidden = atLogits.mmul(W2).mul(active);
    List<INDArray> expected =
        List.of(
            atHidden.transpose().mmul(X),
            atHidden.sum(0),
            atLogits.transpose().mmul(hidden),
            atLogits.sum(0));

    PlainTensor x = plain(X);
    List<PlainTensor> weights = List.of(plain(W1), plain(B1), plain(W2), plain(B2));
    check(
        enter -> {
          Layer model = Sequential.of(new Linear(4, 5), Tensor::relu, new Linear(5, CLASSES));
          load(model, weights, enter);
          loss.apply(model.forward(enter.apply(x)), enter.apply(target)).backward();
          return model.parameters().stream().map(p -> open(p.grad().orElseThrow())).toList();
        },
        expected,
        GRADIENT_TOLERANCE);
  }

  @Test
  void descentWithMomentumFollowsThePlainRun() {
    int steps = 12;
    double rate = 0.1;
    double momentum = 0.9;
    INDArray weight = uniform(7, 0.5, STEP, CLASSES, 4);
    INDArray bias = B2.dup();
    List<PlainTensor> initial = List.of(plain(weight), plain(bias));
    INDArray weightVelocity = Nd4j.zerosLike(weight);
    INDArray biasVelocity = Nd4j.zerosLike(bias);
    for (int step = 0; step < steps; step++) {
      INDArray error = X.mmul(weight.transpose()).addRowVector(bias).sub(Y).mul(2.0 / Y.length());
      weight.subi(weightVelocity.muli(momentum).addi(error.transpose().mmul(X)).mul(rate));
      bias.subi(biasVelocity.muli(momentum).addi(error.sum(0)).mul(rate));
    }

    PlainTensor x = plain(X);
    PlainTensor y = plain(Y);
    // A step adds about 2 units a row to the velocity, which momentum repeats 1 / (1 - 0.9) times,
    // and one unit to the weight. Descent on a convex loss does not enlarge earlier errors.
    double tolerance = steps * (2 * ROWS * rate / (1 - momentum) + 1) * ULP;
    check(
        enter -> {
          Layer model = new Linear(4, CLASSES);
          load(model, initial, enter);
          Tensor input = enter.apply(x);
          Tensor target = enter.apply(y);
          Optimizer sgd = Sgd.of(model.parameters(), rate, momentum);
          for (int step = 0; step < steps; step++) {
            sgd.zeroGrad();
            model.forward(input).mseLoss(target).backward();
            sgd.step();
          }
          return model.parameters().stream().map(p -> open(p.get())).toList();
        },
        List.of(weight, bias),
        tolerance);
  }

  private void check(Program program, List<INDArray> expected, double tolerance) {
    List<PlainTensor> plain = program.apply(Tensor::of);
    List<PlainTensor> secret =
        setup.run(mpc -> program.apply(value -> Tensor.secret(mpc.party(1), () -> value))).get(0);
    for (int i = 0; i < expected.size(); i++) {
      assertClose(plain.get(i), expected.get(i), result -> 1e-12);
      assertClose(secret.get(i), expected.get(i), result -> tolerance);
    }
  }

  private static void load(
      Layer model, List<PlainTensor> values, Function<PlainTensor, Tensor> enter) {
    for (int i = 0; i < values.size(); i++) {
      model.parameters().get(i).set(enter.apply(values.get(i)));
    }
  }

  private static PlainTensor open(Tensor tensor) {
    return tensor.isSecret() ? tensor.reveal() : tensor.plain();
  }
}
