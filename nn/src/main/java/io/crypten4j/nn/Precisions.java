package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Precision;

/** Brings results of finer arithmetic back. */
final class Precisions {
  private Precisions() {}

  /** A secret at its session's fractional bits, so that products keep their whole range. */
  static Tensor atSession(Tensor x) {
    return x.session().map(mpc -> x.withFractionalBits(mpc.settings().fractionalBits())).orElse(x);
  }

  /** Without the digits below its last place. The rounding has no bias. */
  static Tensor rounded(Tensor x) {
    return Tensor.of(Precision.rounded(Value.of(x)));
  }

  /** With all the digits that it has, for every later operation. */
  static Tensor full(Tensor x) {
    return Tensor.of(Precision.full(Value.of(x)));
  }
}
