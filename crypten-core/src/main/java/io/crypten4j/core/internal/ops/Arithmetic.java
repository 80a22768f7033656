package io.crypten4j.core.internal.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Layout;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.math.Division;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.protocol.Factors;
import io.crypten4j.core.internal.value.Encoding;
import io.crypten4j.core.internal.value.Plain;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Types;
import io.crypten4j.core.internal.value.Value;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Elementwise arithmetic, with broadcasting. What is planned depends on types, never on public
 * values.
 */
public final class Arithmetic {
  private Arithmetic() {}

  public static Value add(Value a, Value b) {
    Shape shape = Shapes.broadcast("add", a.shape(), b.shape());
    DType type = Types.widest(DType.INT, a.dtype(), b.dtype());
    return Operation.of("add", a, b)
        .run(
            in -> zip(in, shape, type, Long::sum, Double::sum),
            call -> call.result(addend(call, a, type).plus(addend(call, b, type)), type));
  }

  public static Value sub(Value a, Value b) {
    Shape shape = Shapes.broadcast("sub", a.shape(), b.shape());
    DType type = Types.widest(DType.INT, a.dtype(), b.dtype());
    return Operation.of("sub", a, b)
        .run(
            in -> zip(in, shape, type, (x, y) -> x - y, (x, y) -> x - y),
            call -> call.result(addend(call, a, type).minus(addend(call, b, type)), type));
  }

  private static Fixed addend(Operation call, Value operand, DType type) {
    return call.fixed(operand, call.scale(type));
  }

  public static Value mul(Value a, Value b) {
    Shape shape = Shapes.broadcast("mul", a.shape(), b.shape());
    DType type = Types.widest(a.dtype(), b.dtype());
    Operation operation = Operation.of("mul", a, b);
    if (a.dtype() == DType.REAL && b.dtype() == DType.REAL) {
      operation.rescaling();
    }
    return operation.run(
        in -> zip(in, shape, type, (x, y) -> x * y, (x, y) -> x * y),
        call -> {
          if (a instanceof Secret x && b instanceof Secret y) {
            return call.result(bothSecret(call, x, y, shape, type), type);
          }
          Secret x = (Secret) (a instanceof Secret ? a : b);
          return call.result(byPublic(call, x, (Plain) (a instanceof Secret ? b : a), shape), type);
        });
  }

  private static Fixed bothSecret(Operation call, Secret x, Secret y, Shape shape, DType type) {
    if (type == DType.BOOL) {
      return ((Secret) Logic.and(x, y)).fixed();
    }
    if (x.dtype() == DType.BOOL || y.dtype() == DType.BOOL) {
      return ((Secret) (x.dtype() == DType.BOOL ? Logic.keep(x, y) : Logic.keep(y, x))).fixed();
    }
    return x.fixed().expand(shape).times(y.fixed()).withScale(call.scale(type));
  }

  private static Fixed byPublic(Operation call, Secret x, Plain factor, Shape shape) {
    if (factor.dtype() == DType.REAL && x.dtype() != DType.BOOL) {
      double[] factors = Encoding.reals("mul", factor, 62 - call.scale(DType.REAL), call.machine());
      return byReals(call, x, factors, factor.layout(), shape);
    }
    int scale = factor.dtype() == DType.REAL ? call.scale(DType.REAL) : 0;
    long[] storage = Encoding.operand("mul", factor, scale, call.machine());
    Fixed fixed = x.fixed().expand(shape).relabelled(x.fractionalBits() + scale);
    if (storage.length == 1) {
      return fixed.affine(storage[0], 0);
    }
    Layout view = factor.layout().expand(shape);
    return fixed.map(
        shape,
        words -> {
          long[] out = view.reader(storage).take(words.length);
          for (int i = 0; i < out.length; i++) {
            out[i] *= words[i];
          }
          return out;
        });
  }

  /** The factors are not rounded to fixed point, so even tiny ones keep their digits. */
  private static Fixed byReals(
      Operation call, Secret x, double[] factors, Layout layout, Shape shape) {
    int scale = call.scale(DType.REAL);
    Fixed fixed = x.fixed().expand(shape);
    Factors given =
        Factors.of(Arrays.stream(factors).map(f -> Math.scalb(f, scale - fixed.scale())).toArray());
    // With fewer guard bits, three or more holders would now and then miss by just over one unit.
    Factors stored =
        scale == call.machine().fractionalBits()
            ? given.exactTo(scale)
            : given.reaching(call.machine().rawBits());
    if (factors.length == 1 && layout.numel() == 1) {
      return fixed.times(stored, scale);
    }
    Layout view = layout.expand(shape);
    Factors each =
        new Factors(view.read(stored.whole()), view.read(stored.fraction()), stored.resultBits());
    return fixed.with(call.machine().primitives().scale(fixed.flat(), each), scale);
  }

  public static Value div(Value a, Value b) {
    Shape shape = Shapes.broadcast("div", a.shape(), b.shape());
    return Operation.of("div", a, b)
        .rescaling()
        .run(
            in -> in[0].zipReals(in[1], shape, (x, y) -> x / y),
            call -> {
              if (b instanceof Secret divisor) {
                int scale = call.scale(DType.REAL);
                Fixed numerator =
                    a instanceof Secret secret ? secret.fixed() : call.fixed(a, scale);
                return call.real(Division.divide(numerator, divisor.fixed(), scale));
              }
              return call.real(byReals(call, (Secret) a, inverses((Plain) b), b.layout(), shape));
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
