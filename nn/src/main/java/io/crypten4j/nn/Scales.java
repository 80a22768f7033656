package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;

/** Brings results of finer arithmetic back. */
final class Scales {
  private Scales() {}

  /** A secret at its session's fractional bits, so that products keep their whole range. */
  static Tensor atSession(Tensor x) {
    return x.session().map(mpc -> x.withFractionalBits(mpc.settings().fractionalBits())).orElse(x);
  }
}
