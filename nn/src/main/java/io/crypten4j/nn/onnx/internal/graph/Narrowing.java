package io.crypten4j.nn.onnx.internal.graph;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.spi.tensor.Plain;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Brings the library's doubles and 64-bit integers into a narrower element type. */
public final class Narrowing {
  private Narrowing() {}

  /** Rounds plain reals, and wraps integers. Secret reals stay in fixed point. */
  public static Tensor to(ElementType type, Tensor x) {
    if (x.dtype() != type.dtype || !type.isNarrow()) {
      return x;
    }
    if (type.dtype == DType.INT) {
      return x.isSecret() ? lowBits(type, x) : wrapped(type, x.plain());
    }
    if (x.isSecret()) {
      return x;
    }
    Plain rounded = ((Plain) x.plain()).mapReals(type::rounded);
    return x.requiresGrad() ? withGradientOf(x, rounded.toDoubles()) : Tensor.of(rounded);
  }

  /** Like {@link #to} for integers that wrap at most once, which comparisons find for less. */
  public static Tensor wrapOnce(ElementType type, Tensor x, boolean mayBeLow, boolean mayBeHigh) {
    if (!x.isSecret()) {
      return to(type, x);
    }
    Tensor least = Tensor.of(Plain.integer(type.least()));
    Tensor raised = mayBeLow ? x.add(x.lt(least).mul(type.span())) : x;
    return mayBeHigh ? raised.sub(x.ge(least.add(type.span())).mul(type.span())) : raised;
  }

  /** Values close to those of a plain tensor, through which its gradient passes unchanged. */
  public static Tensor withGradientOf(Tensor x, double[] values) {
    double[] exact = x.plain().toDoubles();
    double[] changes = new double[exact.length];
    Arrays.setAll(changes, i -> Double.isFinite(exact[i]) ? values[i] - exact[i] : 0);
    return x.add(Tensor.of(changes, x.shape()));
  }

  /** Values without a gradient, as a function of x that has this slope. */
  public static Tensor withSlope(Tensor values, Tensor x, Tensor slope) {
    return values.add(x.sub(x.detach()).mul(slope));
  }

  private static Tensor wrapped(ElementType type, PlainTensor x) {
    return Tensor.of(
        PlainTensor.of(LongStream.of(x.toLongs()).map(type::wrapped).toArray(), x.shape()));
  }

  /** Exact for every 64-bit word, and so for products that have wrapped in the ring. */
  private static Tensor lowBits(ElementType type, Tensor x) {
    PlainTensor mask = Plain.integer(type.span() - 1);
    return Tensor.of(x.sub(type.least()).shared().toBinary().and(mask).toArithmetic())
        .add(type.least());
  }
}
