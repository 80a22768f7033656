package io.crypten4j.nn.onnx.internal.ops.quantized;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.LatentDigits;
import io.crypten4j.core.spi.tensor.ops.Precision;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Narrowing;

/**
 * Arithmetic on scales. Plain ones are rounded to floats as in a runtime. Secret ones are far below
 * one, so they keep all their digits.
 */
public final class Scales {
  /** Up to so many results keep their digits for any operation, which costs little. */
  private static final int FEW = 1024;

  private Scales() {}

  static Tensor full(Tensor x) {
    return x.isSecret() ? Tensor.of(Precision.full(Value.of(x))) : x;
  }

  public static Tensor product(Tensor a, Tensor b) {
    return Narrowing.to(ElementType.FLOAT, full(full(a).mul(full(b))));
  }

  /**
   * The product of some scales over another. The quotient comes first for secrets, since it is the
   * larger.
   */
  static Tensor ratio(Tensor a, Tensor b, Tensor divisor) {
    return a.isSecret() || b.isSecret() || divisor.isSecret()
        ? product(ratio(a, divisor), b)
        : ratio(product(a, b), divisor);
  }

  static Tensor ratio(Tensor a, Tensor divisor) {
    return a.isSecret() || divisor.isSecret()
        ? product(a, inverse(divisor))
        : Narrowing.to(ElementType.FLOAT, a.div(divisor));
  }

  /** A step of Newton's method gives a secret's reciprocal the digits that 16-bit types need. */
  static Tensor inverse(Tensor scale) {
    Tensor rough = full(full(scale).reciprocal());
    return scale.isSecret()
        ? full(rough.add(product(rough, product(scale, rough).neg().add(1))))
        : rough;
  }

  /** Integers times their scale, as ordinary reals. */
  public static Tensor times(Tensor integers, Tensor scale) {
    Tensor reals = integers.mul(full(scale));
    return reals.isSecret() && reals.numel() > FEW && !reals.requiresGrad()
        ? Tensor.of(LatentDigits.of(Value.of(reals)))
        : reals;
  }
}
