package io.crypten4j.core.internal.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.internal.engine.Digest;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.math.Moments;
import io.crypten4j.core.internal.observe.Trace;
import io.crypten4j.core.internal.value.Plain;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Value;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/** Reductions of squares over dimensions, which stay with size 1. Each square must be in range. */
public final class Statistics {
  /** How many more fractional bits one over a deviation keeps in a gradient. */
  private static final int EXTRA_INVERSE_BITS = 8;

  private Statistics() {}

  /** The sum of squares, about the mean or about zero, over a divisor. */
  public static Value meanSquare(Value x, int[] dims, boolean centred, double divisor) {
    return operation("var", x, dims, centred, divisor)
        .run(
            in -> plainMeanSquare(in[0], dims, centred, divisor),
            call -> call.real(moments(call, dims, centred).meanSquare(divisor)));
  }

  /** The root of {@link #meanSquare}, which may itself be out of range. */
  public static Value rootMeanSquare(Value x, int[] dims, boolean centred, double divisor) {
    return operation(centred ? "std" : "norm", x, dims, centred, divisor)
        .run(
            in -> plainMeanSquare(in[0], dims, centred, divisor).mapReals(Math::sqrt),
            call -> call.real(moments(call, dims, centred).rootMeanSquare(divisor)));
  }

  /**
   * Values over the root of their mean square plus epsilon.
   *
   * @param divide divides another tensor by that root
   */
  public record Standardised(Value values, UnaryOperator<Value> divide) {}

  public static Standardised standardise(Value x, int[] dims, boolean centred, double epsilon) {
    if (!(epsilon >= 0 && epsilon < 1 << 10)) {
      throw new IllegalArgumentException(
          "normalise: epsilon is " + epsilon + "; expected 0 to 1024");
    }
    int count = Math.max(1, Shapes.count(x.shape(), dims));
    AtomicReference<UnaryOperator<Value>> divide = new AtomicReference<>();
    Value values =
        operation("normalise", x, dims, centred, epsilon)
            .run(
                in -> {
                  Plain root =
                      plainMeanSquare(in[0], dims, centred, count)
                          .mapReals(square -> Math.sqrt(square + epsilon));
                  divide.compareAndSet(null, other -> Arithmetic.div(other, root));
                  return (Plain) Arithmetic.div(deviations(in[0], dims, centred), root);
                },
                call -> {
                  Moments.Standardised result = moments(call, dims, centred).standardised(epsilon);
                  Secret normalised = call.real(result.values());
                  UnaryOperator<Value> twin =
                      other ->
                          standardise(Trace.exact(x), dims, centred, epsilon).divide().apply(other);
                  divide.set(other -> timesInverse(other, normalised, result, twin));
                  return normalised;
                });
    return new Standardised(values, Objects.requireNonNull(divide.get()));
  }

  private static Value timesInverse(
      Value other, Secret normalised, Moments.Standardised result, UnaryOperator<Value> twin) {
    return Operation.of("normalise gradient", other, normalised)
        .plan(
            call -> {
              Fixed x = call.real();
              int bits = call.machine().fractionalBits();
              Fixed inverse =
                  result
                      .inverse()
                      .times(result.inverseGain(), bits + Math.min(EXTRA_INVERSE_BITS, 26 - bits));
              return call.real(x.times(inverse).withScale(x.scale()));
            },
            in -> twin.apply(in[0]));
  }

  private static Operation operation(
      String name, Value x, int[] dims, boolean centred, double setting) {
    if (x instanceof Secret && Shapes.count(x.shape(), dims) == 0) {
      throw new IllegalArgumentException(
          name + ": shape " + x.shape() + " has no elements to reduce");
    }
    return Operation.of(name, x)
        .rescaling()
        .squaring(plain -> (Plain) deviations(plain, dims, centred))
        .withArguments(
            () ->
                new Digest()
                    .add(dims)
                    .add(centred ? 1 : 0)
                    .add(Double.doubleToLongBits(setting))
                    .value());
  }

  private static Moments moments(Operation call, int[] dims, boolean centred) {
    return centred ? Moments.aboutMean(call.real(), dims) : Moments.aboutZero(call.real(), dims);
  }

  private static Value deviations(Plain x, int[] dims, boolean centred) {
    Plain reals = x.as(DType.REAL);
    return centred
        ? Arithmetic.sub(
            reals,
            Arithmetic.div(Movement.sum(reals, dims), Plain.integer(Shapes.count(x.shape(), dims))))
        : reals;
  }

  private static Plain plainMeanSquare(Plain x, int[] dims, boolean centred, double divisor) {
    Value deviations = deviations(x, dims, centred);
    return (Plain)
        Arithmetic.div(
            Movement.sum(Arithmetic.mul(deviations, deviations), dims), Plain.real(divisor));
  }
}
