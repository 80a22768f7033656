package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.internal.engine.Digest;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.LimbProduct;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Multiplication;
import io.crypten4j.core.internal.fixed.functions.Floating;
import io.crypten4j.core.internal.fixed.functions.Moments;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Trace;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/** Means, and reductions of squares, over dimensions that stay with size 1. */
public final class MeanSquares {
  private MeanSquares() {}

  /** Whether so many secret values in range can have a sum that is too large for a word. */
  public static boolean sumMayWrap(Value x, int count) {
    return x instanceof Secret secret
        && x.dtype() == DType.REAL
        && Fixed.ceilLog2(count) + secret.context().planner().rawBits() > 62;
  }

  /** The mean, for sums that may wrap. */
  public static Value mean(Value x, int[] dims) {
    return operation("mean", x, dims, false, 0)
        .run(
            in ->
                (Plain)
                    Arithmetic.div(
                        Movement.sum(in[0], dims), Plain.integer(Shapes.count(x.shape(), dims))),
            call ->
                call.real(
                    Moments.mean(
                        call.reals().active(), dims, ResultDigits.of(x).atLeast(Digits.LATENT))));
  }

  /**
   * The sum of squares, about the mean or about zero, over a divisor.
   *
   * @param asSum whether the result has the wider range of a sum
   */
  public static Value meanSquare(
      Value x, int[] dims, boolean centred, double divisor, boolean asSum) {
    Operation operation = operation("var", x, dims, centred, asSum ? -divisor : divisor);
    return (asSum ? operation : operation.rescaling())
        .run(
            in -> plainMeanSquare(in[0], dims, centred, divisor),
            call -> {
              int scale = call.reals().high().scale();
              int limitBits = asSum ? 61 - scale : Math.min(61 - scale, call.planner().rangeBits());
              return call.real(
                  moments(call, dims, centred).meanSquare(divisor, limitBits, digits(x, dims)));
            });
  }

  /** The root of {@link #meanSquare}, which may itself be out of range. */
  public static Value rootMeanSquare(Value x, int[] dims, boolean centred, double divisor) {
    return operation(centred ? "std" : "norm", x, dims, centred, divisor)
        .rescaling()
        .run(
            in -> plainMeanSquare(in[0], dims, centred, divisor).mapReals(Math::sqrt),
            call ->
                call.real(moments(call, dims, centred).rootMeanSquare(divisor, digits(x, dims))));
  }

  /** The logarithm of the sum of squares. */
  public static Value logSumOfSquares(Value x, int[] dims, boolean centred) {
    return operation("logSumOfSquares", x, dims, centred, 0)
        .run(
            in -> plainMeanSquare(in[0], dims, centred, 1).mapReals(StrictMath::log),
            call -> call.real(moments(call, dims, centred).logarithm()));
  }

  private static Digits digits(Value x, int[] dims) {
    return ResultDigits.ofScaleFactor(x, Shapes.collapsed(x.shape(), dims));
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
    double added = x.isSecret() ? Math.max(epsilon, Moments.LEAST_EPSILON) : epsilon;
    AtomicReference<UnaryOperator<Value>> divide = new AtomicReference<>();
    Value values =
        operation("normalise", x, dims, centred, epsilon)
            .rescaling()
            .run(
                in -> {
                  Plain root =
                      plainMeanSquare(in[0], dims, centred, count)
                          .mapReals(square -> Math.sqrt(square + added));
                  divide.compareAndSet(null, other -> Arithmetic.div(other, root));
                  return (Plain) Arithmetic.div(deviations(in[0], dims, centred), root);
                },
                call -> {
                  Moments.Standardised result = moments(call, dims, centred).standardised(epsilon);
                  UnaryOperator<Value> plainForm =
                      other ->
                          standardise(Trace.exact(x), dims, centred, added).divide().apply(other);
                  divide.set(other -> timesInverse(other, (Secret) x, result.inverse(), plainForm));
                  return call.real(result.values());
                });
    return new Standardised(values, Objects.requireNonNull(divide.get()));
  }

  private static Value timesInverse(
      Value other, Secret x, Floating inverse, UnaryOperator<Value> plainForm) {
    return Operation.of("normalise gradient", other, x)
        .rescaling()
        .masks(Operation.Masks.HANDLED)
        .plan(
            call -> {
              Limbs gradient = call.reals();
              Limbs factor = inverse.value(call.planner().fractionalBits(), Digits.ACTIVE);
              return call.real(
                  new LimbProduct(Multiplication.ELEMENTWISE, LimbProduct.Purpose.GRADIENT)
                      .of(gradient, factor, gradient.high().scale(), Digits.SMALL));
            },
            in -> plainForm.apply(in[0]));
  }

  private static Operation operation(
      String name, Value x, int[] dims, boolean centred, double setting) {
    if (x instanceof Secret && Shapes.count(x.shape(), dims) == 0) {
      throw new IllegalArgumentException(
          name + ": shape " + x.shape() + " has no elements to reduce");
    }
    return Operation.of(name, x)
        .withArguments(
            () ->
                new Digest()
                    .add(dims)
                    .add(centred ? 1 : 0)
                    .add(Double.doubleToLongBits(setting))
                    .value());
  }

  private static Moments moments(Operation call, int[] dims, boolean centred) {
    return centred ? Moments.aboutMean(call.reals(), dims) : Moments.aboutZero(call.reals(), dims);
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
