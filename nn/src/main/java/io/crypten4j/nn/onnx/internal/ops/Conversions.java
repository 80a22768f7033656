package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.onnx.internal.ElementType;
import java.util.stream.LongStream;

/** Changes of element type. All reals are one type here, and so are all secret integers. */
final class Conversions {
  private Conversions() {}

  static void addTo(Table table) {
    table.add("Cast", call -> cast(call.input(0), ElementType.of(call.integer("to"))));
    table.add("CastLike", call -> call.input(0).to(call.input(1).dtype()));
  }

  private static Tensor cast(Tensor x, ElementType type) {
    Tensor result = x.to(type.dtype);
    if (result.isSecret() || type.dtype != DType.INT || type.bytes == Long.BYTES) {
      return result;
    }
    // A narrower integer keeps the low bits.
    int spare = Long.SIZE - Byte.SIZE * type.bytes;
    long[] values =
        LongStream.of(result.plain().toLongs())
            .map(value -> type.integer((value << spare) >> spare))
            .toArray();
    return Tensor.of(PlainTensor.of(values, x.shape()));
  }
}
