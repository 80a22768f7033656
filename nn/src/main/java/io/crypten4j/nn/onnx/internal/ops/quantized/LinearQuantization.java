package io.crypten4j.nn.onnx.internal.ops.quantized;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Precision;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Narrowing;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Between reals and quantised integers, with a scale for the tensor, for each place along an axis,
 * or for each block.
 */
public final class LinearQuantization {
  private LinearQuantization() {}

  public static void addTo(OperatorTable table) {
    table.add("QuantizeLinear", LinearQuantization::quantize);
    table.add("DequantizeLinear", call -> grid(call).dequantize(call.integerInput(0)));
    table.addMultiple("DynamicQuantizeLinear", LinearQuantization::dynamic);
  }

  private static Tensor quantize(Call call) {
    ElementType type = Grid.resultType(call);
    long named = call.integer("output_dtype", 0);
    if (named != 0 && ElementType.of(named) != type) {
      throw new IllegalArgumentException(
          "its output_dtype is not the type of its zero point, " + type);
    }
    Tensor x = call.input(0).detach().to(DType.REAL);
    Grid grid = grid(call);
    if (x.isSecret() || grid.scale().isSecret()) {
      return grid.quantize(x, type);
    }
    ElementType precision =
        ElementType.find(call.integer("precision", 0))
            .or(() -> call.inputType(1))
            .orElse(ElementType.FLOAT);
    return grid.fromSteps(Narrowing.to(precision, x.div(grid.scale())), type);
  }

  /**
   * DequantizeLinear of what was just quantised from these reals. Their gradient passes straight
   * through, except where they saturated.
   */
  public static Tensor straightThrough(Call call, Tensor reals) {
    Grid grid = grid(call);
    Tensor y = grid.dequantize(call.integerInput(0));
    return reals.requiresGrad()
        ? Narrowing.withSlope(y, reals, reals.detach().sub(y).abs().le(grid.scale().mul(0.501)))
        : y;
  }

  private static List<Tensor> dynamic(Call call) {
    Grid grid = Grid.covering(call.input(0));
    // The graph multiplies the scale by the weights', and that product must keep its digits too.
    Tensor scale = Tensor.of(Precision.ofGradient(Value.of(grid.scale())));
    return List.of(grid.quantizeCovered(call.input(0)), scale, grid.zero());
  }

  /** The node's scale and zero point, laid out to broadcast to its first input. */
  private static Grid grid(Call call) {
    Grid given = Grid.at(call, 1);
    if (given.scale().dim() == 0 && given.zero().dim() == 0) {
      return given;
    }
    Shape shape = call.input(0).shape();
    if (shape.numel() == 0) {
      return new Grid(Tensor.scalar(1), Tensor.ofLongs(0).reshape());
    }
    int axis = shape.rank() == 1 ? 0 : NodeArguments.axis(call, shape.rank(), 1);
    long block = call.integer("block_size", 0);
    int size = shape.size(axis);
    Shape expected =
        block > 0 ? shape.with(axis, (int) -Math.floorDiv(-size, block)) : Shape.of(size);
    return given.map(
        each -> {
          if (!each.shape().equals(expected)) {
            throw new IllegalArgumentException(
                "its scale or zero point has shape "
                    + each.shape()
                    + "; expected one number or "
                    + expected);
          }
          return block > 0
              ? each.take(
                  Tensor.ofLongs(LongStream.range(0, size).map(at -> at / block).toArray()), axis)
              : NodeArguments.alignedAt(each, axis, shape.rank());
        });
  }
}
