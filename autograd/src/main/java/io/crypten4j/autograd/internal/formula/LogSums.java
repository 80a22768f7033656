package io.crypten4j.autograd.internal.formula;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.internal.graph.Tape;
import io.crypten4j.autograd.internal.graph.TensorOp;
import io.crypten4j.core.spi.math.Logarithms;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Infinities;
import io.crypten4j.core.spi.tensor.ops.MeanSquares;

/**
 * Logarithms of sums, from those of their terms. A tiny term's gradient keeps its digits, since
 * that of its logarithm is about to magnify it.
 */
final class LogSums {
  private LogSums() {}

  static Tensor of(Tensor first, Tensor second) {
    Tensor a = finite(first);
    Tensor b = finite(second);
    Tensor total = b.detach().sub(a.detach()).softplus().add(a.detach());
    return Tape.record(
        Value.of(total),
        new TensorOp.LogAddExp(a.detach(), b.detach(), Formulas.bare(total)),
        a,
        b);
  }

  /** The dimensions stay, with size 1. */
  static Tensor over(Tensor logarithms, int[] dims) {
    Tensor terms = finite(logarithms);
    Tensor total = terms.detach();
    for (int dim : dims) {
      total = total.logsumexp(dim, true);
    }
    return Tape.record(
        Value.of(total), new TensorOp.LogSum(terms.detach(), Formulas.bare(total)), terms);
  }

  /** The logarithm of a sum of squares, or of squared deviations. The dimensions stay. */
  static Tensor ofSquares(Tensor input, int[] dims, boolean centred) {
    Tensor x = input.detach();
    Tensor logarithm = Tensor.of(MeanSquares.logSumOfSquares(Value.of(x), dims, centred));
    return Tape.record(logarithm, new TensorOp.LogSumOfSquares(x, dims, centred, logarithm), input);
  }

  static Tensor finite(Tensor logarithm) {
    return Infinities.mayBeMasked(Value.of(logarithm))
        ? logarithm.clampMin(Logarithms.OF_ZERO)
        : logarithm;
  }
}
