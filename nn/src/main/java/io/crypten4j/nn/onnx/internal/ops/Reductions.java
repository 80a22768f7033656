package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Narrowing;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Sums, products and extremes along axes. */
final class Reductions {
  /** Reduces along at least one axis, and keeps each as size 1. */
  private interface Reducer {
    Tensor apply(Tensor x, int[] axes);
  }

  private Reductions() {}

  static void addTo(OperatorTable table) {
    double infinity = Double.POSITIVE_INFINITY;
    add(table, "ReduceSum", 0, (x, axes) -> x.sum(axes, true));
    table.add("ReduceMean", call -> reduce(call, Double.NaN, (x, axes) -> mean(call, x, axes)), 1);
    add(table, "ReduceMax", -infinity, (x, axes) -> x.amax(axes, true));
    add(table, "ReduceMin", infinity, (x, axes) -> x.amin(axes, true));
    add(table, "ReduceProd", 1, (x, axes) -> asOneAxis(x, axes, rows -> rows.prod(-1)));
    add(table, "ReduceL1", 0, (x, axes) -> x.abs().sum(axes, true));
    add(table, "ReduceL2", 0, (x, axes) -> x.norm(2, axes, true));
    add(table, "ReduceSumSquare", 0, (x, axes) -> x.square().sum(axes, true));
    add(table, "ReduceLogSum", -infinity, (x, axes) -> x.sum(axes, true).log());
    add(
        table,
        "ReduceLogSumExp",
        -infinity,
        (x, axes) -> asOneAxis(x, axes, rows -> rows.to(DType.REAL).logsumexp(-1)));
    table.add("CumSum", call -> cumulative(call, (x, axis) -> runningSums(call, x, axis)), 1);
    table.add("CumProd", call -> cumulative(call, (x, axis) -> runningProducts(call, x, axis)), 1);
  }

  private static void add(OperatorTable table, String name, double ofNothing, Reducer reducer) {
    table.add(name, call -> reduce(call, ofNothing, reducer), 1);
  }

  private static Tensor reduce(Call call, double ofNothing, Reducer reducer) {
    Tensor x = call.input(0);
    int[] axes = NodeArguments.axes(NodeArguments.list(call, 1, "axes"), x.dim());
    if (axes.length == 0 && !NodeArguments.flag(call, "noop_with_empty_axes", false)) {
      axes = NodeArguments.span(0, x.dim());
    }
    if (axes.length == 0) {
      // What happens to each element, such as squaring it, still does.
      return reducer.apply(x.unsqueeze(0), new int[] {0}).to(x.dtype()).squeeze(0);
    }
    Arrays.sort(axes);
    Tensor result =
        x.numel() > 0
            ? reducer.apply(x, axes)
            : Tensor.full(
                Shapes.collapsed(x.shape(), axes),
                x.dtype() == DType.BOOL ? Math.max(0, ofNothing) : ofNothing);
    return (NodeArguments.flag(call, "keepdims", true) ? result : result.squeeze(axes))
        .to(x.dtype());
  }

  private static Tensor mean(Call call, Tensor x, int[] axes) {
    return x.dtype() == DType.REAL
        ? x.mean(axes, true)
        : Quotients.divide(
            call.narrowed(x.sum(axes, true)), Tensor.ofLongs(Shapes.count(x.shape(), axes)));
  }

  private static Tensor asOneAxis(Tensor x, int[] axes, UnaryOperator<Tensor> alongLast) {
    IntStream others = IntStream.range(0, x.dim()).filter(d -> Arrays.binarySearch(axes, d) < 0);
    Tensor rows =
        x.permute(IntStream.concat(others, IntStream.of(axes)).toArray())
            .flatten(x.dim() - axes.length);
    return alongLast.apply(rows).reshape(Shapes.collapsed(x.shape(), axes));
  }

  private static Tensor cumulative(Call call, BiFunction<Tensor, Integer, Tensor> running) {
    Tensor x = call.input(0);
    int axis = NodeArguments.axis(NodeArguments.integer(call, 1), x.dim());
    return NodeArguments.flag(call, "reverse", false)
        ? running.apply(x.flip(axis), axis).flip(axis)
        : running.apply(x, axis);
  }

  /**
   * Each pass doubles the number of factors, so the rounds grow with the logarithm of the length.
   */
  private static Tensor runningProducts(Call call, Tensor x, int axis) {
    int size = x.size(axis);
    Tensor products = x;
    if (size > 0 && NodeArguments.flag(call, "exclusive", false)) {
      products =
          Tensor.cat(
              axis,
              Tensor.full(x.shape().with(axis, 1), 1).to(x.dtype()),
              x.narrow(axis, 0, size - 1));
    }
    for (int reach = 1; reach < size; reach *= 2) {
      Tensor later =
          products.narrow(axis, reach, size - reach).mul(products.narrow(axis, 0, size - reach));
      products = Tensor.cat(axis, products.narrow(axis, 0, reach), later);
    }
    return products;
  }

  /** Public floats are rounded after each addition, as a runtime's are. */
  private static Tensor runningSums(Call call, Tensor x, int axis) {
    boolean exclusive = NodeArguments.flag(call, "exclusive", false);
    Tensor sums = exclusive ? x.cumsum(axis).sub(x) : x.cumsum(axis);
    if (x.isSecret()
        || x.dtype() != DType.REAL
        || !call.resultType().equals(Optional.of(ElementType.FLOAT))) {
      return sums;
    }
    double[] terms = x.plain().toDoubles();
    double[] rounded = new double[terms.length];
    int stride = x.shape().numel(axis + 1, x.dim());
    for (int i = 0; i < terms.length; i++) {
      boolean first = i / stride % x.size(axis) == 0;
      double term = !exclusive ? terms[i] : first ? 0 : terms[i - stride];
      rounded[i] = (float) (first ? term : rounded[i - stride] + term);
    }
    return Narrowing.withGradientOf(sums, rounded);
  }
}
