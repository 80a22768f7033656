package io.crypten4j.nn.onnx.internal.ops.quantized;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.Operator;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Matrix products and convolutions of quantised integers, whose sums are exact. A weight's zero
 * point is taken off the result, so that a secret weight is opened only once.
 */
public final class IntegerProducts {
  private IntegerProducts() {}

  /** The table must have Conv already. */
  public static void addTo(OperatorTable table) {
    Operator conv = table.find("Conv").orElseThrow();
    table.add(
        "MatMulInteger",
        call ->
            matmul(
                call.integerInput(0),
                Grid.zeroAt(call, 2),
                call.integerInput(1),
                Grid.zeroAt(call, 3)));
    table.add(
        "ConvInteger",
        call ->
            convolve(
                call,
                conv,
                call.integerInput(0).sub(Grid.zeroAt(call, 2)),
                call.integerInput(1),
                Grid.zeroAt(call, 3)));
    table.add("QLinearMatMul", IntegerProducts::linearMatmul);
    table.add(
        "QLinearConv",
        call -> QLinearOperators.channelsFirst(call, x -> linearConvolution(call, conv, x)));
    table.add("QGemm", IntegerProducts::gemm);
    table.add(
        "MatMulIntegerToFloat",
        call ->
            withBias(
                call,
                6,
                toReals(
                    call.integerInput(0),
                    new Grid(call.input(2), Grid.zeroAt(call, 4)),
                    call.integerInput(1),
                    new Grid(call.input(3), Grid.zeroAt(call, 5)))));
    table.add(
        "DynamicQuantizeMatMul",
        call -> withBias(call, 4, dynamic(call.input(0), call.integerInput(1), Grid.at(call, 2))));
  }

  /** The product of reals, quantised on a grid that just covers them, with quantised weights. */
  public static Tensor dynamic(Tensor x, Tensor weights, Grid columns) {
    Grid grid = Grid.covering(x);
    return toReals(grid.quantizeCovered(x), grid, weights, columns);
  }

  private static Tensor toReals(Tensor a, Grid rows, Tensor b, Grid columns) {
    return Scales.times(
        matmul(a, rows.zero(), b, columns.zero()),
        Scales.product(byRow(rows.scale()), columns.scale()));
  }

  static Tensor withBias(Call call, int position, Tensor sums) {
    return call.hasInput(position) ? sums.add(call.input(position)) : sums;
  }

  private static Tensor matmul(Tensor a, Tensor rowZeros, Tensor b, Tensor columnZeros) {
    Tensor rows = a.sub(byRow(rowZeros));
    return rows.matmul(b).sub(rows.sum(-1, b.dim() > 1).mul(columnZeros));
  }

  /** A vector has a number for each row. */
  private static Tensor byRow(Tensor x) {
    return x.dim() == 1 && x.numel() > 1 ? x.unsqueeze(1) : x;
  }

  private static Tensor linearMatmul(Call call) {
    Grid rows = Grid.at(call, 1);
    Grid columns = Grid.at(call, 4);
    Tensor sums = matmul(call.integerInput(0), rows.zero(), call.integerInput(3), columns.zero());
    return requantized(
        call,
        sums,
        byRow(rows.scale()),
        columns.scale(),
        Grid.at(call, 6).map(IntegerProducts::byRow));
  }

  private static Tensor requantized(
      Call call, Tensor sums, Tensor first, Tensor second, Grid result) {
    return result.fromSteps(
        sums.mul(Scales.ratio(first, second, result.scale())), Grid.resultType(call));
  }

  /** Without a scale for the result, that is in reals. */
  private static Tensor gemm(Call call) {
    Grid rows = Grid.singleAt(call, 1);
    Grid columns = Grid.at(call, 4);
    Tensor sums =
        withBias(
            call,
            6,
            matmul(
                matrix(call, 0, "transA"), rows.zero(), matrix(call, 3, "transB"), columns.zero()));
    double alpha = call.real("alpha", 1);
    Tensor scale = alpha == 1 ? rows.scale() : Scales.product(rows.scale(), Tensor.scalar(alpha));
    return call.hasInput(7)
        ? requantized(call, sums, scale, columns.scale(), Grid.singleAt(call, 7))
        : Scales.times(sums, Scales.product(scale, columns.scale()));
  }

  private static Tensor matrix(Call call, int position, String transposed) {
    Tensor matrix = call.integerInput(position);
    NodeArguments.requireRank(matrix, 2, 2);
    return NodeArguments.flag(call, transposed, false) ? matrix.t() : matrix;
  }

  private static Tensor linearConvolution(Call call, Operator conv, Tensor x) {
    Grid input = Grid.singleAt(call, 1);
    Grid filters = Grid.at(call, 4);
    Tensor sums = convolve(call, conv, x.sub(input.zero()), call.integerInput(3), filters.zero());
    if (call.hasInput(8)) {
      sums = sums.add(byChannel(call.integerInput(8), sums));
    }
    return requantized(
        call, sums, input.scale(), byChannel(filters.scale(), sums), Grid.singleAt(call, 6));
  }

  /** The input has lost its zero point, so that padding stands for zero. */
  private static Tensor convolve(Call call, Operator conv, Tensor x, Tensor weight, Tensor zeros) {
    Tensor sums = conv.apply().apply(call.withInputs(List.of(x, weight))).get(0);
    if (!zeros.isSecret() && LongStream.of(zeros.plain().toLongs()).allMatch(zero -> zero == 0)) {
      return sums;
    }
    int groups = Math.toIntExact(call.integer("group", 1));
    Tensor ones = Tensor.full(weight.shape().with(0, groups), 1).to(DType.INT);
    Tensor windows =
        conv.apply().apply(call.withInputs(List.of(x, ones))).get(0).flatten(2).unsqueeze(2);
    Tensor channels =
        byChannel(zeros, sums)
            .flatten()
            .expand(weight.size(0))
            .reshape(groups, weight.size(0) / groups, 1);
    return sums.sub(windows.mul(channels).reshape(sums.shape()));
  }

  private static Tensor byChannel(Tensor values, Tensor sums) {
    if (values.numel() == 1) {
      return values.reshape();
    }
    NodeArguments.requireLength("input for each channel", values.numel(), sums.size(1));
    return NodeArguments.alignedAt(values.flatten(), 1, sums.dim());
  }
}
