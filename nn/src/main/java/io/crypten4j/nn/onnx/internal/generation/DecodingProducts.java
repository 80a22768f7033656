package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Products;
import io.crypten4j.core.spi.tensor.ops.Unrounded;
import java.util.List;
import java.util.Optional;

/**
 * A decoder's matrix products. Those of two secrets are tested a row at a time: the ordinary test
 * of a small product would open the cache again, and that of a large one can miss an element that
 * has wrapped around.
 */
record DecodingProducts(boolean shallow) {
  static boolean areFactors(Tensor a, Tensor b) {
    return Unrounded.isFactor(Value.of(a)) && Unrounded.isFactor(Value.of(b));
  }

  /** Unrounded, if the step is shallow and neither needs a low limb. */
  Tensor matmul(Tensor a, Tensor b) {
    if (shallow && areFactors(a, b)) {
      return Tensor.of(Unrounded.matmul(Value.of(a), Value.of(b)));
    }
    return Value.of(a) instanceof Secret left
            && Value.of(b) instanceof Secret right
            && a.dtype() == DType.REAL
            && b.dtype() == DType.REAL
        ? Tensor.of(Products.decodingMatmul(left, right))
        : a.matmul(b);
  }

  Optional<List<Tensor>> gemm(NodeRun run) {
    if (!run.operator().equals("Gemm")
        || run.call().real("alpha", 1) != 1
        || run.call().real("beta", 1) != 1
        || run.call().integer("transA", 0) != 0
        || !run.isFinite(0)
        || run.raw(0).dim() != 2
        || run.raw(1).dim() != 2
        || (run.has(2) && !run.isFinite(2))) {
      return Optional.empty();
    }
    Tensor weight = run.settled(1);
    Tensor product =
        matmul(run.settled(0), run.call().integer("transB", 0) == 0 ? weight : weight.t());
    return run.giving(run.has(2) ? product.add(run.scaled(2)) : product);
  }
}
