package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Infinities;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Arithmetic, comparisons and logic, element by element. */
final class Elementwise {
  private Elementwise() {}

  static void addTo(OperatorTable table) {
    table.add("Identity", call -> call.tensorOrSequence(0));
    table.addUnary("Abs", Tensor::abs);
    table.addUnary("Neg", Tensor::neg);
    table.addUnary("Sign", Tensor::sign);
    table.addUnary("Ceil", Tensor::ceil);
    table.addUnary("Floor", Tensor::floor);
    table.addUnary("Round", Tensor::round);
    table.addUnary("Reciprocal", Tensor::reciprocal);
    table.addUnary("Sqrt", Tensor::sqrt);
    table.addUnary("Exp", Tensor::exp);
    table.addUnary("Log", Tensor::log);
    table.addUnary("Sin", Tensor::sin);
    table.addUnary("Cos", Tensor::cos);
    table.addUnary("Erf", Tensor::erf);
    table.addUnary("Not", Tensor::logicalNot);
    table.addUnary("IsNaN", x -> x.isSecret() ? nowhere(x) : x.ne(x));
    table.add("IsInf", Elementwise::isInfinite);
    table.add("Add", binary(Tensor::add));
    table.add("Sub", binary(Tensor::sub));
    table.add("Mul", binary(Tensor::mul));
    table.add("Div", binary(Quotients::divide));
    table.add(
        "Mod",
        call ->
            Quotients.remainder(
                call.input(0), call.input(1), NodeArguments.flag(call, "fmod", false)));
    table.add("Pow", Elementwise::power, 1);
    table.add("Equal", binary(Tensor::eq));
    table.add("Less", binary(Tensor::lt));
    table.add("LessOrEqual", binary(Tensor::le));
    table.add("Greater", binary(Tensor::gt));
    table.add("GreaterOrEqual", binary(Tensor::ge));
    table.add("And", binary(Tensor::logicalAnd));
    table.add("Or", binary(Tensor::logicalOr));
    table.add("Xor", binary(Tensor::logicalXor));
    table.add("Sum", Elementwise::sum);
    table.add("Mean", Elementwise::mean);
    table.add("Max", call -> fold(call, Tensor::maximum));
    table.add("Min", call -> fold(call, Tensor::minimum));
    table.add("Where", call -> Tensor.where(call.input(0), call.input(1), call.input(2)));
    table.add("Clip", Elementwise::clip);
  }

  private static Function<Call, Tensor> binary(BinaryOperator<Tensor> function) {
    return call -> function.apply(call.input(0), second(call));
  }

  /** Before opset 7, an attribute says where the second operand's dimensions start. */
  private static Tensor second(Call call) {
    int rank = call.input(0).dim();
    return call.has("axis")
        ? NodeArguments.alignedAt(call.input(1), NodeArguments.axis(call, rank, 0), rank)
        : call.input(1);
  }

  /** Reals are rounded after each addition. For integers, one wrap at the end gives the same. */
  private static Tensor sum(Call call) {
    return fold(call, (a, b) -> a.dtype() == DType.REAL ? call.narrowed(a.add(b)) : a.add(b));
  }

  /** ONNX Runtime multiplies floats by the rounded inverse of their number. */
  private static Tensor mean(Call call) {
    Tensor sum = sum(call);
    return !sum.isSecret() && call.resultType().equals(Optional.of(ElementType.FLOAT))
        ? sum.mul((double) (1f / call.inputCount()))
        : sum.div(call.inputCount());
  }

  private static Tensor fold(Call call, BinaryOperator<Tensor> function) {
    return call.inputs().stream().skip(1).reduce(call.input(0), function);
  }

  /** All false. */
  private static Tensor nowhere(Tensor x) {
    return Tensor.scalar(0).to(DType.BOOL).expand(x.shape());
  }

  private static Tensor isInfinite(Call call) {
    Tensor x = call.input(0);
    Tensor found = nowhere(x);
    boolean possible = !x.isSecret() || Infinities.mayBeInfinite(Value.of(x));
    if (possible && NodeArguments.flag(call, "detect_positive", true)) {
      found = x.eq(Double.POSITIVE_INFINITY);
    }
    if (possible && NodeArguments.flag(call, "detect_negative", true)) {
      found = found.logicalOr(x.eq(Double.NEGATIVE_INFINITY));
    }
    return found;
  }

  /** Elements with the same exponent are raised together, and then put back in order. */
  private static Tensor power(Call call) {
    Tensor base = call.input(0);
    if (call.input(1).isSecret()) {
      return secretPower(base, second(call)).to(base.dtype());
    }
    double[] distinct = DoubleStream.of(call.setting(1).toDoubles()).distinct().toArray();
    Shape shape = Shapes.broadcast("Pow", base.shape(), second(call).shape());
    if (shape.numel() == 0) {
      return base.expand(shape);
    }
    if (distinct.length == 1) {
      return base.pow(distinct[0]).to(base.dtype()).expand(shape);
    }
    double[] exponents = second(call).expand(shape).plain().toDoubles();
    Map<Double, List<Integer>> groups = new TreeMap<>();
    for (int i = 0; i < exponents.length; i++) {
      groups.computeIfAbsent(exponents[i], exponent -> new ArrayList<>()).add(i);
    }
    Tensor bases = base.expand(shape).flatten();
    List<Tensor> powers = new ArrayList<>();
    long[] places = new long[exponents.length];
    int next = 0;
    for (Map.Entry<Double, List<Integer>> group : groups.entrySet()) {
      long[] members = group.getValue().stream().mapToLong(Integer::longValue).toArray();
      powers.add(bases.take(Tensor.ofLongs(members)).pow(group.getKey()).to(base.dtype()));
      for (int member : group.getValue()) {
        places[member] = next++;
      }
    }
    return Tensor.cat(0, powers).take(Tensor.ofLongs(places)).reshape(shape);
  }

  /**
   * A negative base has a power only if the exponent is whole, and then an odd one keeps its sign.
   */
  private static Tensor secretPower(Tensor base, Tensor exponent) {
    Tensor zero = base.eq(0);
    Tensor size =
        base.abs()
            .add(zero)
            .log()
            .mul(exponent)
            .exp()
            .keep(zero.logicalNot().logicalOr(exponent.eq(0)));
    Tensor odd = exponent.mul(0.5).add(0.25).floor().mul(2).ne(exponent);
    return size.sub(size.keep(odd.logicalAnd(base.lt(0))).mul(2));
  }

  private static Tensor clip(Call call) {
    Tensor x = call.input(0);
    Tensor min = call.optionalInput(1);
    Tensor max = call.optionalInput(2);
    if ((x.isSecret() || x.dtype() == DType.REAL) && isConstant(min) && isConstant(max)) {
      return x.clamp(
          min == null ? call.real("min", Double.NEGATIVE_INFINITY) : min.plain().item(),
          max == null ? call.real("max", Double.POSITIVE_INFINITY) : max.plain().item());
    }
    Tensor raised = min == null ? x : min.reshape().where(x.lt(min.reshape()), x);
    return max == null ? raised : max.reshape().where(raised.gt(max.reshape()), raised);
  }

  private static boolean isConstant(@Nullable Tensor bound) {
    return bound == null || !(bound.isSecret() || bound.requiresGrad());
  }
}
