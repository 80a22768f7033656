package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;

/** What a Normalizer divides each row by. A row whose norm is 0 stays as it is. */
public enum RowNorm {
  /** The largest element, with its sign, as in ONNX Runtime. */
  MAX,
  L1,
  L2;

  Tensor apply(Tensor given) {
    Tensor x = CellFeatures.matrix(given.to(DType.REAL), true);
    Tensor norm =
        switch (this) {
          case MAX -> x.max(1).values();
          case L1 -> x.abs().sum(1);
          case L2 -> x.square().sum(1).sqrt();
        };
    // A secret quotient by 0 is 0 already.
    Tensor divisor = x.isSecret() && this != MAX ? norm : norm.add(norm.eq(0));
    return x.div(divisor.unsqueeze(1)).reshape(given.shape());
  }
}
