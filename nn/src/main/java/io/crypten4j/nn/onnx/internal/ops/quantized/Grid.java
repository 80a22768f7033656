package io.crypten4j.nn.onnx.internal.ops.quantized;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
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
    return grid;
  }

  static Tensor zeroAt(Call call, int position) {
    return single(call.hasInput(position) ? integers(call, position) : Tensor.ofLongs(0));
  }

  static Tensor integers(Call call, int position) {
    Tensor x = call.input(position);
    if (x.dtype() != DType.INT) {
      throw new IllegalArgumentException(
          "its input " + position + " is " + x.dtype() + "; expected quantised integers");
    }
    return x;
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

  Tensor dequantize(Tensor integers) {
    return Scales.times(integers.sub(zero), scale);
  }

  /** The integers as steps of another grid. */
  Tensor inStepsOf(Grid other, Tensor integers) {
    return integers.sub(zero).mul(Scales.ratio(scale, other.scale));
  }

  Tensor quantize(Tensor x, ElementType type) {
    return fromSteps(
        x.isSecret() || scale.isSecret()
            ? x.detach().mul(Scales.inverse(scale))
            : x.detach().div(scale),
        type);
  }

  Tensor fromSteps(Tensor steps, ElementType type) {
    return Rounding.saturated(steps, zero, type);
  }
}
