package io.crypten4j.nn.onnx.internal.ops.quantized;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Precision;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Narrowing;
import java.util.function.UnaryOperator;

/**
 * The reals that quantised integers stand for: their distance from the zero point, times the scale.
 */
public record Grid(Tensor scale, Tensor zero) {
  private static final int STEPS = 255;

  /** No quantised type has more. */
  private static final long MOST_STEPS = 1 << 16;

  /** With wider steps, so many of them pass every value in range. */
  private static final double WIDEST_STEP = 0x1p14;

  /**
   * Secrets that all lie closer to zero count as zeros, since their steps' inverse would be out of
   * range.
   */
  private static final double LEAST_RANGE = 0x1p-20;

  /** The scale at a position, and the zero point after it. Single numbers fit any shape. */
  static Grid at(Call call, int position) {
    return new Grid(single(call.input(position)).detach(), zeroAt(call, position + 1));
  }

  /** Like {@link #at}, for an operator that takes one scale for a whole tensor. */
  static Grid singleAt(Call call, int position) {
    Grid grid = at(call, position);
    NodeArguments.requireLength("input " + position, grid.scale.numel(), 1);
    NodeArguments.requireLength("input " + (position + 1), grid.zero.numel(), 1);
    if (grid.hasInfiniteScale()) {
      throw new IllegalArgumentException(
          "its scale is infinite, as after calibration on a mask of minus infinity; export with a finite mask, or leave the node unquantised");
    }
    return grid;
  }

  static Tensor zeroAt(Call call, int position) {
    return single(call.hasInput(position) ? call.integerInput(position) : Tensor.ofLongs(0));
  }

  private static Tensor single(Tensor x) {
    return x.numel() == 1 ? x.reshape() : x;
  }

  static ElementType resultType(Call call) {
    return call.resultType()
        .orElseThrow(() -> new IllegalArgumentException("the type of its zero point is not known"));
  }

  /** The unsigned 8-bit grid that just covers a tensor and zero. */
  static Grid covering(Tensor x) {
    Tensor all = Tensor.cat(0, x.detach().flatten(), Tensor.zeros(1));
    Tensor least = Scales.full(all.min());
    Tensor range = Narrowing.to(ElementType.FLOAT, Scales.full(all.max()).sub(least));
    Tensor empty = x.isSecret() ? range.lt(LEAST_RANGE) : range.eq(0);
    Tensor scale =
        Narrowing.to(
            ElementType.FLOAT, Scales.full(Scales.full(range.add(empty.mul(STEPS))).div(STEPS)));
    return new Grid(scale, Rounding.nearest(Scales.ratio(least.neg(), scale)));
  }

  Grid map(UnaryOperator<Tensor> move) {
    return new Grid(
        scale.dim() == 0 ? scale : move.apply(scale), zero.dim() == 0 ? zero : move.apply(zero));
  }

  private boolean hasInfiniteScale() {
    return !scale.isSecret() && scale.numel() == 1 && Double.isInfinite(scale.item());
  }

  Tensor dequantize(Tensor integers) {
    if (integers.isSecret() && hasInfiniteScale()) {
      // A runtime has NaN or minus infinity here, which a softmax and the next quantisation treat
      // alike.
      return integers.mul(0).add(Double.NEGATIVE_INFINITY);
    }
    return Scales.times(integers.sub(zero), scale);
  }

  /** The integers as steps of another grid. */
  Tensor inStepsOf(Grid other, Tensor integers) {
    return integers.sub(zero).mul(Scales.ratio(scale, other.scale));
  }

  /**
   * A secret far outside the grid saturates by a comparison, since its number of steps may be out
   * of range.
   */
  Tensor quantize(Tensor x, ElementType type) {
    if (!scale.isSecret() && (!x.isSecret() || scale.gt(WIDEST_STEP).all().item() != 0)) {
      return fromSteps(steps(x), type);
    }
    Tensor bound =
        Tensor.of(
            Precision.rounded(Value.of(Scales.full(scale).clampMax(WIDEST_STEP).mul(MOST_STEPS))));
    Tensor above = x.gt(bound);
    Tensor below = x.lt(bound.neg());
    Tensor near = x.keep(above.logicalXor(below).logicalNot());
    return fromSteps(steps(near).add(above.sub(below).mul(MOST_STEPS)), type);
  }

  /** For the tensor that this grid was made to cover. */
  Tensor quantizeCovered(Tensor x) {
    return fromSteps(steps(x), ElementType.UINT8);
  }

  private Tensor steps(Tensor x) {
    return x.isSecret() || scale.isSecret()
        ? x.detach().mul(Scales.inverse(scale))
        : x.detach().div(scale);
  }

  Tensor fromSteps(Tensor steps, ElementType type) {
    return Rounding.saturated(steps, zero, type);
  }
}
