package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.spi.tensor.Encoding;
import io.crypten4j.core.spi.tensor.Infinity;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Types;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.words.layout.Shapes;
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
                return call.booleans(
                    call.planner().backend().not(gapBelow(call, b, a, shape, 1).get(0)), shape);
              }
              return call.booleans(gapBelow(call, a, b, shape, 0).get(0), shape);
            });
  }

  /** Like {@link #less} from zero, for an operation of which the dealer knows that. */
  static Value positive(Secret x) {
    return Precision.isActive(x) || Infinities.mayBeMasked(x)
        ? less(Plain.integer(0), x)
        : Operation.of("less", Plain.integer(0), x)
            .elementwise()
            .masks(Operation.Masks.HANDLED)
            .run(
                in -> (Plain) less(in[0], in[1]),
                call ->
                    call.booleans(
                        call.planner().backend().not(x.limbs().lessThan(1).get(0)), x.shape()));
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
              List<BitShare> below =
                  a instanceof Plain
                      ? gapBelow(call, b, a, shape, 0, 1)
                      : gapBelow(call, a, b, shape, 0, 1);
              Backend backend = call.planner().backend();
              // The signs of g and of g - 1 also differ at -2^63, which only integers can reach.
              BitShare zero =
                  Types.widest(a.dtype(), b.dtype()) == DType.INT
                      ? call.planner()
                          .backend()
                          .and(List.of(backend.not(below.get(0)), below.get(1)))
                      : backend.xor(below.get(0), below.get(1));
              return call.booleans(zero, shape);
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
  private static List<BitShare> gapBelow(
      Operation call, Value secret, Value other, Shape shape, long... gaps) {
    int scale = call.scale(Types.widest(secret.dtype(), other.dtype()));
    Digits digits =
        Precision.isActive(secret) || Precision.isActive(other) ? Digits.ACTIVE : Digits.NONE;
    Limbs x = call.limbs(Infinities.oneLayer(secret), scale).expand(shape);
    if (!(other instanceof Plain given)) {
      return x.minus(call.limbs(Infinities.oneLayer(other), scale), digits).lessThan(gaps);
    }
    Infinity infinity = Infinity.of(secret, call.planner());
    Plain plain = infinity == null ? given : Infinities.asBound(given, infinity, scale);
    long[] bounds = Encoding.bound("compare", plain, scale);
    // One bound for all moves into the threshold, so that the secret's opening is reused.
    return plain.shape().numel() == 1 && bounds.length == 1 && !digits.isActive()
        ? x.high().lessThan(Arrays.stream(gaps).map(gap -> gap + bounds[0]).toArray())
        : x.minus(call.known(plain, scale, bounds), digits).lessThan(gaps);
  }

  public static Value not(Value a) {
    Value x = Casts.to(a, DType.BOOL);
    return Operation.of("not", x)
        .elementwise()
        .run(
            in -> in[0].zipWords(Plain.integer(1), x.shape(), DType.BOOL, (p, q) -> p ^ q),
            call ->
                call.booleans(call.planner().backend().not(bitsOf(call, x, x.shape())), x.shape()));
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
                call.booleans(
                    call.planner()
                        .backend()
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
                call.booleans(
                    call.planner().backend().xor(bitsOf(call, x, shape), bitsOf(call, y, shape)),
                    shape));
  }

  static BitShare bitsOf(Operation call, Value booleans, Shape shape) {
    return call.fixed(booleans, 0).expand(shape).bits();
  }

  private static double real(long word) {
    return Double.longBitsToDouble(word);
  }
}
