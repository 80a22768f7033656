package io.crypten4j.core.internal.ops;

import io.crypten4j.core.internal.math.Curve;
import io.crypten4j.core.internal.math.Exponential;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.math.Powers;
import io.crypten4j.core.internal.math.Smooth;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Value;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/** Elementwise functions of reals. A secret result has the precision of its argument. */
public final class Functions {
  /** The precision of the logarithm inside a power, whose error the exponent multiplies. */
  private static final int LOG_BITS = 26;

  private static final double MAX_EXPONENT = 1 << 14;

  private Functions() {}

  public static Value exp(Value x) {
    return apply(
        Operation.of("exp", x).rescaling(), StrictMath::exp, v -> Exponential.exp(v, v.scale()));
  }

  public static Value log(Value x) {
    return apply(Operation.of("log", x), StrictMath::log, v -> Powers.log(v, v.scale()));
  }

  public static Value reciprocal(Value x) {
    return apply(
        Operation.of("reciprocal", x).rescaling(),
        v -> 1 / v,
        v -> Powers.reciprocal(v, v.scale()));
  }

  public static Value sqrt(Value x) {
    return apply(
        Operation.of("sqrt", x).rescaling(), Math::sqrt, v -> Powers.sqrt(v, 1, v.scale()));
  }

  public static Value rsqrt(Value x) {
    return apply(
        Operation.of("rsqrt", x).rescaling(),
        v -> 1 / Math.sqrt(v),
        v -> Powers.rsqrt(v, v.scale()));
  }

  public static Value sin(Value x) {
    return apply(Operation.of("sin", x).rescaling(), StrictMath::sin, Smooth::sin);
  }

  public static Value cos(Value x) {
    return apply(Operation.of("cos", x).rescaling(), StrictMath::cos, Smooth::cos);
  }

  public static Value curve(Value x, Curve curve) {
    return apply(
        Operation.of(curve.name().toLowerCase(Locale.ROOT), x),
        curve::at,
        v -> Smooth.curve(v, curve));
  }

  /** A real power. A secret base that is not positive gives zero. */
  public static Value pow(Value x, double exponent) {
    if (x instanceof Secret) {
      requireExponent(exponent);
    }
    return apply(
        Operation.of("pow", x).rescaling().withArguments(() -> Double.doubleToLongBits(exponent)),
        v -> StrictMath.pow(v, exponent),
        v ->
            Exponential.exp(Powers.log(v, LOG_BITS).times(exponent, LOG_BITS), v.scale())
                .keptWhere(v.machine().linear().not(v.below(1).get(0))));
  }

  public static void requireExponent(double exponent) {
    if (!(Math.abs(exponent) <= MAX_EXPONENT)) {
      throw new IllegalArgumentException(
          "pow: the exponent is "
              + exponent
              + "; expected a size of at most "
              + (int) MAX_EXPONENT);
    }
  }

  private static Value apply(
      Operation operation, DoubleUnaryOperator plain, UnaryOperator<Fixed> secret) {
    return operation.run(in -> in[0].mapReals(plain), call -> call.real(secret.apply(call.real())));
  }
}
