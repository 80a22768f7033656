package io.crypten4j.autograd;

import io.crypten4j.autograd.Positive.Kind;
import java.util.List;

/** A factor such as {@code g / norm(x)}, which is tiny just where what it scales is large. */
record Gain(Tensor dividend, Positive divisor) implements Formula {
  /**
   * @param flows whether gradients pass through this factor
   */
  Tensor times(Tensor scaled, boolean flows) {
    boolean mayDivideByZero = divisor.kind == Kind.SQUARES;
    Tensor x = scaled.detach();
    Tensor gain = dividend.detach();
    Tensor inverse = divisor.logarithm().neg();
    Tensor logarithm = gain.abs().log().add(inverse.detach());
    Tensor y = WholeFunctions.timesExp(WholeFunctions.signed(x, gain), logarithm, mayDivideByZero);
    return Graph.record(
        y.data,
        List.of(scaled, flows ? dividend : gain, flows ? inverse : inverse.detach()),
        List.of(
            g ->
                WholeFunctions.timesExp(WholeFunctions.signed(g, gain), logarithm, mayDivideByZero),
            g -> WholeFunctions.timesExp(g.mul(x), inverse.detach(), mayDivideByZero),
            g -> g.mul(y)));
  }
}
