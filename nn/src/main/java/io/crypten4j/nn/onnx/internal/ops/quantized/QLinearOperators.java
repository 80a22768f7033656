package io.crypten4j.nn.onnx.internal.ops.quantized;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.Operator;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * ONNX Runtime's quantised forms of the operators between products. Each input is followed by its
 * scale and zero point.
 */
public final class QLinearOperators {
  private QLinearOperators() {}

  /** The table must have the pools already. */
  public static void addTo(OperatorTable table) {
    table.add(
        "QLinearAdd",
        call -> {
          Grid result = Grid.singleAt(call, 6);
          return result.fromSteps(
              steps(call, 0, result).add(steps(call, 3, result)), Grid.resultType(call));
        });
    table.add("QLinearMul", QLinearOperators::multiply);
    table.add(
        "QLinearWhere",
        call -> {
          Grid result = Grid.singleAt(call, 7);
          return result.fromSteps(
              Tensor.where(call.input(0), steps(call, 1, result), steps(call, 4, result)),
              Grid.resultType(call));
        });
    table.add("QLinearConcat", QLinearOperators::join);
    table.add("QLinearSigmoid", call -> throughReals(call, Tensor::sigmoid));
    table.add(
        "QLinearLeakyRelu", call -> throughReals(call, x -> x.leakyRelu(call.real("alpha", 0.01))));
    table.add("QLinearSoftmax", call -> throughReals(call, x -> softmax(call, x)));
    for (String pool : List.of("AveragePool", "GlobalAveragePool")) {
      Operator average = table.find(pool).orElseThrow();
      table.add("QLinear" + pool, call -> channelsFirst(call, x -> pool(call, average, x)));
    }
  }

  private static Tensor steps(Call call, int position, Grid result) {
    return Scales.full(
        Grid.singleAt(call, position + 1).inStepsOf(result, call.integerInput(position)));
  }

  private static Tensor multiply(Call call) {
    Grid first = Grid.singleAt(call, 1);
    Grid second = Grid.singleAt(call, 4);
    Grid result = Grid.singleAt(call, 6);
    Tensor products =
        call.integerInput(0).sub(first.zero()).mul(call.integerInput(3).sub(second.zero()));
    return result.fromSteps(
        products.mul(Scales.ratio(first.scale(), second.scale(), result.scale())),
        Grid.resultType(call));
  }

  private static Tensor join(Call call) {
    if (call.inputCount() < 5 || call.inputCount() % 3 != 2) {
      throw new IllegalArgumentException(
          "it has " + call.inputCount() + " inputs; expected two, and three for each tensor");
    }
    Grid result = Grid.singleAt(call, 0);
    List<Tensor> parts =
        IntStream.range(0, call.inputCount() / 3)
            .mapToObj(part -> steps(call, 2 + 3 * part, result))
            .toList();
    return result.fromSteps(
        Tensor.cat(Math.toIntExact(call.integer("axis")), parts), Grid.resultType(call));
  }

  private static Tensor throughReals(Call call, UnaryOperator<Tensor> function) {
    Tensor y = function.apply(Grid.singleAt(call, 1).dequantize(call.integerInput(0)));
    return Grid.singleAt(call, 3).quantize(y, Grid.resultType(call));
  }

  /** Before opset 13, the axis and all that follow it count as one. */
  private static Tensor softmax(Call call, Tensor x) {
    int axis = NodeArguments.axis(call, x.dim(), -1);
    return call.integer("opset") < 13
        ? x.flatten(axis).softmax(axis).reshape(x.shape())
        : x.softmax(axis);
  }

  private static Tensor pool(Call call, Operator average, Tensor x) {
    Grid input = Grid.singleAt(call, 1);
    Grid result = Grid.singleAt(call, 3);
    Tensor means =
        average.apply().apply(call.withInputs(List.of(x.sub(input.zero()).to(DType.REAL)))).get(0);
    return result.fromSteps(
        means.mul(Scales.ratio(input.scale(), result.scale())), Grid.resultType(call));
  }

  /** Applies a function to the first input, with its channels as the second dimension. */
  static Tensor channelsFirst(Call call, UnaryOperator<Tensor> function) {
    Tensor x = call.integerInput(0);
    return NodeArguments.flag(call, "channels_last", false)
        ? function.apply(x.movedim(-1, 1)).movedim(1, -1)
        : function.apply(x);
  }
}
