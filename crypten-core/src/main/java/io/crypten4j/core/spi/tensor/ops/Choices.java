package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Suspicion;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Types;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.List;
import java.util.function.Supplier;

/** Elements that a boolean condition chooses. One that it discards takes its overflow with it. */
public final class Choices {
  private Choices() {}

  /** The value where the condition holds, and zero elsewhere. */
  public static Value keep(Value condition, Value x) {
    Shape shape = Shapes.broadcast("where", condition.shape(), x.shape());
    return Operation.of("keep", condition, x)
        .masks(Operation.Masks.MOVED)
        .choosing(
            call ->
                List.of(
                    Operation.suspicion(condition, shape), chosen(call, x, condition, true, shape)))
        .run(
            in -> in[0].zipWords(in[1], shape, x.dtype(), (keep, word) -> word & -keep),
            call ->
                condition instanceof Secret && x instanceof Secret secret
                    ? call.result(
                        secret
                            .limbs()
                            .expand(shape)
                            .keptWhere(Logic.bitsOf(call, condition, shape)),
                        x.dtype())
                    : (Secret) Arithmetic.mul(condition, x));
  }

  /** The rectifier's result, and where it passed its operand on. */
  public record Rectified(Value values, Value positive) {}

  public static Rectified relu(Value x) {

    // Only a plain value can be NaN, which passes.
    Value positive =
        x instanceof Plain plain
            ? plain.mapReals(value -> value <= 0 ? 0 : 1).as(DType.BOOL)
            : Logic.positive((Secret) x);
    return new Rectified(keep(positive, x), positive);
  }

  /** {@code a} where the condition holds, and {@code b} elsewhere. */
  public static Value where(Value condition, Value a, Value b) {
    Shape shape =
        Shapes.broadcast(
            "where", Shapes.broadcast("where", a.shape(), b.shape()), condition.shape());
    DType type = Types.widest(a.dtype(), b.dtype());
    return Operation.of("where", condition, a, b)
        .masks(Operation.Masks.MOVED)
        .choosing(
            call ->
                List.of(
                    Operation.suspicion(condition, shape),
                    chosen(call, a, condition, true, shape),
                    chosen(call, b, condition, false, shape)))
        .run(
            in ->
                ((Plain) keep(in[0], in[1].as(type)))
                    .zipWords(
                        (Plain) keep(Logic.not(in[0]), in[2].as(type)),
                        shape,
                        type,
                        (p, q) -> p | q),
            call -> {
              Digits digits = ResultDigits.ofParts(a, b);
              Limbs first = call.limbs(a, call.scale(type));
              Limbs otherwise = call.limbs(b, call.scale(type));
              Limbs change;
              if (a.isSecret() || b.isSecret()) {
                Secret gap =
                    call.result(first.minus(otherwise, digits), Types.widest(DType.INT, type));
                change = ((Secret) keep(condition, gap)).limbs();
              } else {
                Fixed bits = ((Secret) condition).fixed();
                change = first.moved(bits::timesKnown).minus(otherwise.moved(bits::timesKnown));
              }
              // Without the change's low limb, the other's would reach the elements that were not
              // chosen.
              return call.result(
                  change.plus(change.passesLowOn() ? otherwise : otherwise.active(), digits), type);
            });
  }

  private static Suspicion chosen(
      Operation call, Value x, Value condition, boolean holds, Shape shape) {
    Supplier<BitShare> bits =
        () -> {
          BitShare given = Logic.bitsOf(call, condition, shape);
          return holds ? given : call.planner().backend().not(given);
        };
    return call.planner()
        .alarms()
        .chosen(Operation.suspicion(x, shape), Operation.suspicion(condition, shape), bits);
  }
}
