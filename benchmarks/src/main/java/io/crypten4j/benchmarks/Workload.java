package io.crypten4j.benchmarks;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A function of tensors to time. It is pure, so the same code on plain tensors gives the reference.
 *
 * @param tolerance the largest error that counts as right
 * @param training whether its outputs are new weights, each followed by its gradient
 */
record Workload(
    List<Input> inputs, UnaryOperator<List<Tensor>> run, double tolerance, boolean training) {
  Workload(List<Input> inputs, UnaryOperator<List<Tensor>> run, double tolerance) {
    this(inputs, run, tolerance, false);
  }

  /** The same secret inputs each time, from the parties in turn. */
  List<Tensor> share(Session mpc) {
    Random seeds = new Random(1);
    List<Tensor> secrets = new ArrayList<>();
    for (Input input : inputs) {
      Party owner = mpc.party(secrets.size() % mpc.parties().size());
      Random own = new Random(seeds.nextLong());
      secrets.add(Tensor.secret(owner, input.shape(), DType.REAL, () -> input.values().apply(own)));
    }
    return secrets;
  }

  /** For one run. A copy has no masked form and no owner, so all parties must open it anew. */
  List<Tensor> fresh(List<Tensor> secrets) {
    return IntStream.range(0, secrets.size())
        .mapToObj(i -> inputs.get(i).weight() ? secrets.get(i) : secrets.get(i).mul(1))
        .toList();
  }

  /**
   * One secret input.
   *
   * @param weight whether it may stay opened between runs, as a served model's weights do
   */
  record Input(Shape shape, Function<Random, PlainTensor> values, boolean weight) {
    static Input uniform(double low, double high, int... sizes) {
      Shape shape = Shape.of(sizes);
      return new Input(
          shape,
          random -> PlainTensor.of(random.doubles(shape.numel(), low, high).toArray(), shape),
          false);
    }

    /** Labels as rows of reals, each with a single 1. */
    static Input oneHot(int rows, int classes) {
      return new Input(
          Shape.of(rows, classes),
          random ->
              Tensor.ofLongs(random.longs(rows, 0, classes).toArray())
                  .oneHot(classes)
                  .to(DType.REAL)
                  .plain(),
          false);
    }

    Input asWeight() {
      return new Input(shape, values, true);
    }
  }
}
