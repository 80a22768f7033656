package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.LimbProduct;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Multiplication;
import io.crypten4j.core.internal.fixed.functions.Division;
import io.crypten4j.core.spi.tensor.Infinity;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Types;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Operation.Masks;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Elementwise arithmetic, with broadcasting. {@link PublicFactors} and {@link Infinities} say where
 * a public number changes the plan.
 */
public final class Arithmetic {
  private Arithmetic() {}

  public static Value add(Value a, Value b) {
    return sum("add", a, b, false);
  }

  public static Value sub(Value a, Value b) {
    return sum("sub", a, b, true);
  }

  private static Value sum(String name, Value first, Value second, boolean minus) {
    Shape shape = Shapes.broadcast(name, first.shape(), second.shape());
    DType type = Types.widest(DType.INT, first.dtype(), second.dtype());
    // Opposite stand-ins would cancel, and leave what they were added to.
    boolean meet = Infinities.mayBeMasked(first) && Infinities.mayBeMasked(second);
    Value a = meet ? Infinities.oneLayer(first) : Infinities.withRoom(first);
    Value b = meet ? Infinities.oneLayer(second) : Infinities.withRoom(second);
    Operation operation = Operation.of(name, a, b);
    return (a.isSecret() && b.isSecret() ? operation : operation.scaling())
        .elementwise()
        .masks(Masks.ADDED)
        .run(
            in ->
                minus
                    ? zip(in, shape, type, (x, y) -> x - y, (x, y) -> x - y)
                    : zip(in, shape, type, Long::sum, Double::sum),
            call -> {
              Limbs x = call.limbs(a, call.scale(type));
              Limbs y = call.limbs(b, call.scale(type));
              Digits digits = ResultDigits.ofSum(a, b, shape);
              return call.result(minus ? x.minus(y, digits) : x.plus(y, digits), type);
            });
  }

  public static Value mul(Value a, Value b) {
    Shape shape = Shapes.broadcast("mul", a.shape(), b.shape());
    DType type = Types.widest(a.dtype(), b.dtype());
    Operation operation =
        Operation.of("mul", a, b)
            .scaling()
            .elementwise()
            .masks(keepsMasks(a, b) || keepsMasks(b, a) ? Masks.MOVED : Masks.HANDLED);
    if (a.dtype() == DType.REAL
        && b.dtype() == DType.REAL
        && !hasRangeOfSums(a, b)
        && !hasRangeOfSums(b, a)) {
      operation.rescaling();
    }
    return operation.run(
        in -> zip(in, shape, type, (x, y) -> x * y, (x, y) -> x * y),
        call -> {
          if (!keepsMasks(a, b) && !keepsMasks(b, a) && Infinities.isAmong(call.planner(), a, b)) {
            return Infinities.product(call, a, b);
          }
          if (a instanceof Secret x && b instanceof Secret y) {
            return call.result(bothSecret(call, x, y, shape, type), type);
          }
          Secret x = (Secret) (a instanceof Secret ? a : b);
          return call.result(
              PublicFactors.times(call, x, (Plain) (a instanceof Secret ? b : a), shape), type);
        });
  }

  /** A public factor rounds two limbs in two steps, which is right as far as sums are. */
  private static boolean hasRangeOfSums(Value x, Value factor) {
    return Precision.isActive(x) && !factor.isSecret();
  }

  /** Booleans only choose, and negation only turns an infinity round. */
  private static boolean keepsMasks(Value x, Value factor) {
    return factor.dtype() == DType.BOOL
        || (x.isSecret()
            && factor instanceof Plain plain
            && factor.dtype() == DType.INT
            && plain.storage().length == 1
            && plain.storage()[0] == -1);
  }

  private static Limbs bothSecret(Operation call, Secret x, Secret y, Shape shape, DType type) {
    if (type == DType.BOOL) {
      return ((Secret) Logic.and(x, y)).limbs();
    }
    if (x.dtype() == DType.BOOL || y.dtype() == DType.BOOL) {
      return ((Secret) (x.dtype() == DType.BOOL ? Choices.keep(x, y) : Choices.keep(y, x))).limbs();
    }
    if (type == DType.INT) {
      return Limbs.of(x.fixed().times(y.fixed()));
    }
    LimbProduct product =
        new LimbProduct(Multiplication.ELEMENTWISE, Backpropagation.purposeOfProducts());
    if (x.dtype() != y.dtype()) {
      boolean realsFirst = x.dtype() == DType.REAL;
      return product.ofWhole(
          (realsFirst ? x : y).limbs(), (realsFirst ? y : x).fixed(), realsFirst, true);
    }
    return product.of(x.limbs(), y.limbs(), call.scale(type), ResultDigits.ofProduct(x, y, shape));
  }

  /**
   * The quotient by a number of at least 1 that follows from shapes. The dealer can tell as much,
   * so the plan may count on it.
   */
  public static Value divBySize(Value a, double size) {
    return div(a, Plain.real(size), size >= 1);
  }

  public static Value div(Value a, Value b) {
    return div(a, b, false);
  }

  private static Value div(Value a, Value b, boolean shrinks) {
    Shape shape = Shapes.broadcast("div", a.shape(), b.shape());
    Operation operation = Operation.of("div", a, b).scaling().elementwise().masks(Masks.HANDLED);
    return (hasRangeOfSums(a, b) ? operation : operation.rescaling())
        .run(
            in -> in[0].zipReals(in[1], shape, (x, y) -> x / y),
            call -> {
              if (Infinity.of(a, call.planner()) != null || Infinities.mayBeMasked(b)) {
                return Infinities.quotient(call, a, b);
              }
              if (!(b instanceof Secret divisor)) {
                return call.real(
                    PublicFactors.timesReals(
                        call, (Secret) a, inverses((Plain) b), (Plain) b, shape, shrinks));
              }
              int scale = call.scale(DType.REAL);
              Limbs numerator = a instanceof Secret secret ? secret.limbs() : call.limbs(a, scale);
              Digits digits = ResultDigits.ofQuotient(a, shape);
              return call.real(
                  Division.divide(
                      numerator.sensitive(), divisor.limbs().sensitive(), scale, digits));
            });
  }

  private static double[] inverses(Plain divisor) {
    long[] words = divisor.as(DType.REAL).storage();
    double[] inverses = new double[words.length];
    for (int i = 0; i < words.length; i++) {
      inverses[i] = 1 / Double.longBitsToDouble(words[i]);
      if (!(Math.abs(inverses[i]) < 0x1p46)) {
        throw new IllegalArgumentException(
            "div: element " + i + " of the public divisor is zero, NaN or smaller than 2^-46");
      }
    }
    return inverses;
  }

  private static Plain zip(
      Plain[] in,
      Shape shape,
      DType type,
      LongBinaryOperator integers,
      DoubleBinaryOperator reals) {
    return type == DType.REAL
        ? in[0].zipReals(in[1], shape, reals)
        : in[0].zipWords(in[1], shape, type, integers);
  }
}
