package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Narrowing;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/**
 * Changes between reals, integers and booleans. The program then narrows the result to its type.
 */
final class Conversions {
  private Conversions() {}

  static void addTo(OperatorTable table) {
    table.add("Cast", call -> call.input(0).to(ElementType.of(call.integer("to")).dtype));
    table.add("CastLike", call -> call.input(0).to(call.input(1).dtype()));
    table.add("BitCast", Conversions::reinterpret);
  }

  private static Tensor reinterpret(Call call) {
    Tensor x = call.input(0);
    ElementType to = ElementType.of(call.integer("to"));
    ElementType from = call.inputType(0).orElse(to);
    if (from.bits != to.bits) {
      throw new IllegalArgumentException(from + " and " + to + " differ in width");
    }
    if (from == to || (from.dtype != DType.REAL && to.dtype != DType.REAL)) {
      return x.to(to.dtype);
    }
    if (x.isSecret()) {
      throw new IllegalArgumentException(
          "a secret real is in fixed point, and has no floating-point bits");
    }
    long[] words =
        from.dtype == DType.REAL
            ? DoubleStream.of(x.plain().toDoubles()).mapToLong(from::bitsOf).toArray()
            : x.plain().toLongs();
    return to.dtype == DType.REAL
        ? Tensor.of(LongStream.of(words).mapToDouble(to::real).toArray(), x.shape())
        : Narrowing.to(to, Tensor.of(PlainTensor.of(words, x.shape())));
  }
}
