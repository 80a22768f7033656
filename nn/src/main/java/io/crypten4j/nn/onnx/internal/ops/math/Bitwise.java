package io.crypten4j.nn.onnx.internal.ops.math;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.BinarySharedTensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Logic on the bits of integers, and shifts. A word that repeats its sign above its type's bits
 * still does so after the logic.
 */
public final class Bitwise {
  private Bitwise() {}

  public static void addTo(OperatorTable table) {
    table.add("BitwiseAnd", call -> zip(call, (a, b) -> a & b, BinarySharedTensor::and));
    table.add("BitwiseOr", call -> zip(call, (a, b) -> a | b, BinarySharedTensor::or));
    table.add("BitwiseXor", call -> zip(call, (a, b) -> a ^ b, BinarySharedTensor::xor));
    table.add("BitwiseNot", call -> call.integerInput(0).neg().add(ones(call)));
    table.add("BitShift", Bitwise::shift);
  }

  /** The number of the result's type that has every bit set. */
  private static long ones(Call call) {
    return call.resultType()
        .filter(type -> type.isNarrow() && type.least() == 0)
        .map(ElementType::most)
        .orElse(-1L);
  }

  private static Tensor zip(
      Call call, LongBinaryOperator plain, BinaryOperator<BinarySharedTensor> secret) {
    Tensor a = call.integerInput(0);
    Tensor b = call.integerInput(1);
    Shape shape = Shapes.broadcast("the operands", a.shape(), b.shape());
    if (!a.isSecret() && !b.isSecret()) {
      return Tensor.of(((Plain) a.plain()).zipWords((Plain) b.plain(), shape, DType.INT, plain));
    }
    BinarySharedTensor known = (a.isSecret() ? a : b).shared().toBinary();
    BinarySharedTensor first = a.isSecret() ? known : known.constant(a.plain());
    BinarySharedTensor second =
        !a.isSecret() ? known : b.isSecret() ? b.shared().toBinary() : known.constant(b.plain());
    return Tensor.of(secret.apply(first, second).toArithmetic());
  }

  /** The integers are unsigned, and a shift by their width or more leaves zero. */
  private static Tensor shift(Call call) {
    if (!call.has("direction")) {
      throw new IllegalArgumentException("the attribute 'direction' is missing");
    }
    if (call.resultType()
        .filter(type -> type != ElementType.UINT64 && type.least() != 0)
        .isPresent()) {
      throw new IllegalArgumentException(
          "it shifts " + call.resultType().orElseThrow() + "; expected unsigned integers");
    }
    boolean left = NodeArguments.choice(call, "direction", "LEFT", "RIGHT").equals("LEFT");
    long mask = ones(call);
    return zip(
        call,
        (x, by) -> by < 0 || by >= Long.SIZE ? 0 : (left ? x << by : x >>> by) & mask,
        (x, by) -> shifted(x, by, left, Long.bitCount(mask)).and(Plain.integer(mask)));
  }

  /** Each bit of the amount chooses whether to shift by its own worth. */
  private static BinarySharedTensor shifted(
      BinarySharedTensor x, BinarySharedTensor amount, boolean left, int width) {
    BinarySharedTensor result = x;
    for (int step = 1; step < width; step *= 2) {
      BinarySharedTensor moved = left ? result.shiftLeft(step) : result.shiftRightUnsigned(step);
      result = moved.where(amount.and(Plain.integer(step)), result);
    }
    return x.constant(Plain.integer(0)).where(amount.and(Plain.integer(-width)), result);
  }
}
