package io.crypten4j.core.internal.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.math.Digits;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.math.Limbs;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Linear;
import io.crypten4j.core.internal.value.Encoding;
import io.crypten4j.core.internal.value.Infinity;
import io.crypten4j.core.internal.value.Plain;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Types;
import io.crypten4j.core.internal.value.Value;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Comparisons and booleans. All are exact. */
public final class Logic {
  private Logic() {}

  public static Value less(Value a, Value b) {
    Shape shape = Shapes.broadcast("compare", a.shape(), b.shape());
    return Operation.of("less", a, b)
        .elementwise()
        .masks(Operation.Masks.HANDLED)
        .run(
            in -> compared(in, shape, (x, y) -> x < y ? 1 : 0, (x, y) -> real(x) < real(y) ? 1 : 0),
            call -> {
              if (a instanceof Plain) {
                return bits(
                    call,
                    call.machine().linear().not(gapBelow(call, b, a, shape, 1).get(0)),
                    shape);
              }
              return bits(call, gapBelow(call, a, b, shape, 0).get(0), shape);
            });
  }

  public static Value equal(Value a, Value b) {
    Shape shape = Shapes.broadcast("compare", a.shape(), b.shape());
    return Operation.of("equal", a, b)
        .elementwise()
        .masks(Operation.Masks.HANDLED)
        .run(
            in ->
                compared(in, shape, (x, y) -> x == y ? 1 : 0, (x, y) -> real(x) == real(y) ? 1 : 0),
            call -> {
              List<Bits> below =
                  a instanceof Plain
                      ? gapBelow(call, b, a, shape, 0, 1)
                      : gapBelow(call, a, b, shape, 0, 1);
              Linear linear = call.machine().linear();
              // The signs of g and of g - 1 also differ at -2^63, which only integers can reach.
              Bits zero =
                  Types.widest(a.dtype(), b.dtype()) == DType.INT
                      ? call.machine()
                          .primitives()
                          .and(List.of(linear.not(below.get(0)), below.get(1)))
                      : linear.xor(below.get(0), below.get(1));
              return bits(call, zero, shape);
            });
  }

  private static Plain compared(
      Plain[] in, Shape shape, LongBinaryOperator integers, LongBinaryOperator reals) {
    DType type = Types.widest(DType.INT, in[0].dtype(), in[1].dtype());
    return in[0]
        .as(type)
        .zipWords(in[1].as(type), shape, DType.BOOL, type == DType.REAL ? reals : integers);
  }

  /** Where the secret less the other is below each raw gap. */
  private static List<Bits> gapBelow(
      Operation call, Value secret, Value other, Shape shape, long... gaps) {
    int scale = call.scale(Types.widest(secret.dtype(), other.dtype()));
    Digits digits =
        Precision.isActive(secret) || Precision.isActive(other) ? Digits.ACTIVE : Digits.NONE;
    Limbs x = call.limbs(Infinities.oneLayer(secret), scale).expand(shape);
    if (!(other instanceof Plain given)) {
      return x.minus(call.limbs(Infinities.oneLayer(other), scale), digits).below(gaps);
    }
    Infinity infinity = Infinity.of(secret, call.machine());
    Plain plain = infinity == null ? given : Infinities.asBound(given, infinity, scale);
    long[] bounds = Encoding.bound("compare", plain, scale);
    // One bound for all moves into the threshold, so that the secret's opening is reused.
    return plain.shape().numel() == 1 && bounds.length == 1 && !digits.isActive()
        ? x.high().below(Arrays.stream(gaps).map(gap -> gap + bounds[0]).toArray())
        : x.minus(call.known(plain, scale, bounds), digits).below(gaps);
  }

  public static Value not(Value a) {
    Value x = Casts.to(a, DType.BOOL);
    return Operation.of("not", x)
        .elementwise()
        .run(
            in -> in[0].zipWords(Plain.integer(1), x.shape(), DType.BOOL, (p, q) -> p ^ q),
            call -> bits(call, call.machine().linear().not(bitsOf(call, x, x.shape())), x.shape()));
  }

  public static Value and(Value a, Value b) {
    Shape shape = Shapes.broadcast("and", a.shape(), b.shape());
    Value x = Casts.to(a, DType.BOOL);
    Value y = Casts.to(b, DType.BOOL);
    return Operation.of("and", x, y)
        .elementwise()
        .run(
            in -> in[0].zipWords(in[1], shape, DType.BOOL, (p, q) -> p & q),
            call ->
                bits(
                    call,
                    call.machine()
                        .primitives()
                        .and(List.of(bitsOf(call, x, shape), bitsOf(call, y, shape))),
                    shape));
  }

  public static Value xor(Value a, Value b) {
    Shape shape = Shapes.broadcast("xor", a.shape(), b.shape());
    Value x = Casts.to(a, DType.BOOL);
    Value y = Casts.to(b, DType.BOOL);
    return Operation.of("xor", x, y)
        .elementwise()
        .run(
            in -> in[0].zipWords(in[1], shape, DType.BOOL, (p, q) -> p ^ q),
            call ->
                bits(
                    call,
                    call.machine().linear().xor(bitsOf(call, x, shape), bitsOf(call, y, shape)),
                    shape));
  }

  static Bits bitsOf(Operation call, Value booleans, Shape shape) {
    return call.fixed(booleans, 0).expand(shape).bits();
  }

  private static Secret bits(Operation call, Bits bits, Shape shape) {
    return call.result(Fixed.ofBits(call.machine(), bits, shape), DType.BOOL);
  }

  private static double real(long word) {
    return Double.longBitsToDouble(word);
  }
}
