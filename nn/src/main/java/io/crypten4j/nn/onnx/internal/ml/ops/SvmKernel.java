package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.call.Call;

/** A support vector machine's kernel, as a function of scores that are linear in the row. */
public enum SvmKernel {
  LINEAR,
  POLY,
  RBF,
  SIGMOID;

  /** Large coefficients of both signs magnify a kernel's error. */
  private static final int KERNEL_BITS = 24;

  /**
   * Input 2 is a polynomial's degree. For the radial kernel it is the number of last columns whose
   * squares add up to the part of the exponent that is not linear.
   */
  Tensor apply(Call call) {
    Tensor x = call.input(0);
    int size = MlOperators.size(call, 2);
    return switch (this) {
      case LINEAR -> x;
      case POLY -> x.pow(size);
      case SIGMOID -> x.withFractionalBits(KERNEL_BITS).tanh();
      case RBF -> {
        int vectors = x.size(1) - size;
        Tensor squares = x.narrow(1, vectors, size).square().sum(1);
        yield x.narrow(1, 0, vectors)
            .sub(squares.unsqueeze(1))
            .withFractionalBits(KERNEL_BITS)
            .exp();
      }
    };
  }
}
