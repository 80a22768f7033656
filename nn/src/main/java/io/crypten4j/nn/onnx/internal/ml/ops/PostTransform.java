package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.autograd.Tensor;

/** What becomes of a matrix of scores, in the order of the standard's numbers for it. */
public enum PostTransform {
  NONE,
  SOFTMAX,
  LOGISTIC,
  /** A softmax of the scores that are not zero. */
  SOFTMAX_ZERO,
  PROBIT;

  private static final double NEARLY_ZERO = 1e-7;

  /** The constant in Winitzki's approximation of the inverse error function, as in ONNX Runtime. */
  private static final double WINITZKI = 0.147;

  Tensor apply(Tensor x) {
    return switch (this) {
      case NONE -> x;
      case SOFTMAX -> x.softmax(-1);
      case LOGISTIC -> x.sigmoid();
      case SOFTMAX_ZERO ->
          x.maskedFill(x.gt(-NEARLY_ZERO).logicalAnd(x.lt(NEARLY_ZERO)), Double.NEGATIVE_INFINITY)
              .softmax(-1);
      case PROBIT -> probit(x);
    };
  }

  /**
   * With s = 2p - 1 and d = -log(1 - s^2), its square is 2 (sqrt(v^2 + d / a) - v), for v = 2 / (pi
   * a) - d / 2.
   */
  private static Tensor probit(Tensor p) {
    Tensor signed = p.mul(2).sub(1);
    Tensor depth = p.log().add(p.neg().add(1).log()).add(Math.log(4)).neg();
    Tensor v = depth.mul(-0.5).add(2 / (Math.PI * WINITZKI));
    Tensor root = v.square().add(depth.div(WINITZKI)).sqrt();
    Tensor far = root.sub(v).relu().mul(2).sqrt().mul(signed.sign());
    // Near a half that root would magnify its argument's error, so s is taken out of it.
    Tensor square = signed.square().clamp(0, 0.25);
    Tensor ratio = square.polynomial(1, 1 / 2.0, 1 / 3.0, 1 / 4.0, 1 / 5.0, 1 / 5.0);
    Tensor near =
        ratio
            .div(root.add(v).clamp(1, Double.POSITIVE_INFINITY).mul(WINITZKI / 2))
            .sqrt()
            .mul(signed);
    return Tensor.where(square.lt(0.25), near, far);
  }
}
