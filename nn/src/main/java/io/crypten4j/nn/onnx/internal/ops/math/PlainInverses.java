package io.crypten4j.nn.onnx.internal.ops.math;

/** The inverse hyperbolic functions of doubles, which the JDK lacks. */
final class PlainInverses {
  /** From here on, one is lost beside a square. */
  private static final double LARGE = 0x1p28;

  private PlainInverses() {}

  static double asinh(double x) {
    double size = Math.abs(x);
    return Math.copySign(
        size > LARGE
            ? logOfTwice(size)
            : StrictMath.log1p(size + size * size / (1 + Math.sqrt(1 + size * size))),
        x);
  }

  static double acosh(double x) {
    return x > LARGE
        ? logOfTwice(x)
        : StrictMath.log1p(x - 1 + Math.sqrt(x - 1) * Math.sqrt(x + 1));
  }

  static double atanh(double x) {
    return (StrictMath.log1p(x) - StrictMath.log1p(-x)) / 2;
  }

  private static double logOfTwice(double x) {
    return StrictMath.log(x) + StrictMath.log(2);
  }
}
