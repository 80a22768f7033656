package io.crypten4j.core.internal.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.value.Encoding;
import io.crypten4j.core.internal.value.Plain;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Types;
import io.crypten4j.core.internal.value.Value;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Comparisons, booleans and choices. All are exact. */
public final class Logic {
  private Logic() {}

  public static Value less(Value a, Value b) {
    Shape shape = Shapes.broadcast("compare", a.shape(), b.shape());
    return Operation.of("less", a, b)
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
        .run(
            in ->
                compared(in, shape, (x, y) -> x == y ? 1 : 0, (x, y) -> real(x) == real(y) ? 1 : 0),
            call -> {
              // The sign of g and of g - 1 also differ at -2^63, which the contract leaves out.
              List<Bits> below =
                  a instanceof Plain
                      ? gapBelow(call, b, a, shape, 0, 1)
                      : gapBelow(call, a, b, shape, 0, 1);
              return bits(call, call.machine().linear().xor(below.get(0), below.get(1)), shape);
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
    Fixed x = call.fixed(secret, scale).expand(shape);
    if (!(other instanceof Plain plain)) {
      return x.minus(call.fixed(other, scale)).below(gaps);
    }
    long[] bounds = Encoding.bound("compare", plain, scale);
    // One bound for all moves into the threshold, so that the secret's opening is reused.
    return plain.shape().numel() == 1 && bounds.length == 1
        ? x.below(Arrays.stream(gaps).map(gap -> gap + bounds[0]).toArray())
        : x.minus(call.constant(plain, scale, bounds)).below(gaps);
  }

  public static Value not(Value a) {
    Value x = Casts.to(a, DType.BOOL);
    return Operation.of("not", x)
        .run(
            in -> in[0].zipWords(Plain.integer(1), x.shape(), DType.BOOL, (p, q) -> p ^ q),
            call -> bits(call, call.machine().linear().not(bitsOf(call, x, x.shape())), x.shape()));
  }

  public static Value and(Value a, Value b) {
    Shape shape = Shapes.broadcast("and", a.shape(), b.shape());
    Value x = Casts.to(a, DType.BOOL);
    Value y = Casts.to(b, DType.BOOL);
    return Operation.of("and", x, y)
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
        .run(
            in -> in[0].zipWords(in[1], shape, DType.BOOL, (p, q) -> p ^ q),
            call ->
                bits(
                    call,
                    call.machine().linear().xor(bitsOf(call, x, shape), bitsOf(call, y, shape)),
                    shape));
  }

  /** The value where the boolean condition holds, and zero elsewhere. */
  public static Value keep(Value condition, Value x) {
    Shape shape = Shapes.broadcast("where", condition.shape(), x.shape());
    return Operation.of("keep", condition, x)
        .run(
            in -> in[0].zipWords(in[1], shape, x.dtype(), (keep, word) -> word & -keep),
            call -> {
              if (condition instanceof Secret && x instanceof Secret secret) {
                return call.result(
                    secret.fixed().expand(shape).keptWhere(bitsOf(call, condition, shape)),
                    x.dtype());
              }
              return (Secret) Arithmetic.mul(condition, x);
            });
  }

  /** {@code a} where the boolean condition holds, and {@code b} elsewhere. */
  public static Value where(Value condition, Value a, Value b) {
    Shape shape =
        Shapes.broadcast(
            "where", Shapes.broadcast("where", a.shape(), b.shape()), condition.shape());
    DType type = Types.widest(a.dtype(), b.dtype());
    return Operation.of("where", condition, a, b)
        .run(
            in ->
                ((Plain) keep(in[0], in[1].as(type)))
                    .zipWords(
                        (Plain) keep(not(in[0]), in[2].as(type)), shape, type, (p, q) -> p | q),
            call -> {
              int scale = call.scale(type);
              Fixed otherwise = call.fixed(b, scale);
              if (a instanceof Plain first && b instanceof Plain second) {
                Plain gap =
                    encoded(call, first, scale)
                        .zipWords(encoded(call, second, scale), shape, DType.INT, (p, q) -> p - q);
                return call.result(
                    ((Secret) keep(condition, gap)).fixed().relabelled(scale).plus(otherwise),
                    type);
              }
              Secret gap =
                  call.result(call.fixed(a, scale).minus(otherwise), Types.widest(DType.INT, type));
              return call.result(((Secret) keep(condition, gap)).fixed().plus(otherwise), type);
            });
  }

  private static Plain encoded(Operation call, Plain plain, int scale) {
    long[] words = Encoding.operand("where", plain, scale, call.machine());
    return Plain.wrap(DType.INT, Shape.of(words.length), words).view(plain.layout());
  }

  private static Bits bitsOf(Operation call, Value booleans, Shape shape) {
    return call.fixed(booleans, 0).expand(shape).bits();
  }

  private static Secret bits(Operation call, Bits bits, Shape shape) {
    return call.result(Fixed.ofBits(call.machine(), bits, shape), DType.BOOL);
  }

  private static double real(long word) {
    return Double.longBitsToDouble(word);
  }
}
