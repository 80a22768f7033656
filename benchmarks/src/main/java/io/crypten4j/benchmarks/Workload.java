package io.crypten4j.benchmarks;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A function of tensors to time. It is pure, so the same code on plain tensors gives the reference.
 *
 * @param tolerance the largest error that counts as right
 */
record Workload(List<Input> inputs, UnaryOperator<List<Tensor>> run, double tolerance) {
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
