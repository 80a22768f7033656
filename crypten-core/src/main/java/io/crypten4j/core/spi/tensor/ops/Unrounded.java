package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.LimbProduct;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Multiplication;
import io.crypten4j.core.internal.fixed.TestedProduct;
import io.crypten4j.core.internal.fixed.shallow.NarrowRanges;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.words.layout.Bilinear;
import java.util.List;
import java.util.function.BinaryOperator;

/**
 * Products that keep twice the session's fractional bits. They can be moved and added as they are,
 * and their rounding then shares a round with whatever reads them. One that has wrapped around
 * raises the alarm. Whoever reads one must test its range, as {@link #round} and all of {@link
 * Shallow} do.
 */
public final class Unrounded {
  private static final int SPARE_BITS = 8;
  private static final int LEAST_BITS = 16;

  private Unrounded() {}

  public static boolean is(Value x) {
    return x instanceof Secret secret
        && x.dtype() == DType.REAL
        && secret.fractionalBits() == 2 * secret.context().fractionalBits();
  }

  /**
   * Whether x is finite secret reals at the session's scale, whose one word holds what a product
   * needs.
   */
  public static boolean isFactor(Value x) {
    return x instanceof Secret secret
        && x.dtype() == DType.REAL
        && secret.fractionalBits() == secret.context().fractionalBits()
        && secret.infinity() == null
        && !Precision.isActive(x);
  }

  /** The matrix product of two {@linkplain #isFactor factors}. */
  public static Value matmul(Value a, Value b) {
    List<Value> both = Products.asMatrices(a, b);
    return product(
        "unrounded matmul",
        new Multiplication.Summed(new Bilinear.MatrixProduct()),
        Products::matmul,
        both.get(0),
        both.get(1));
  }

  /** The elementwise product of two {@linkplain #isFactor factors}. */
  public static Value mul(Value a, Value b) {
    return product("unrounded mul", Multiplication.ELEMENTWISE, Arithmetic::mul, a, b);
  }

  private static Value product(
      String name, Multiplication multiplication, BinaryOperator<Value> plain, Value a, Value b) {
    return Operation.of(name, a, b)
        .mixing()
        .run(
            in -> (Plain) plain.apply(in[0], in[1]),
            call -> {
              int scale = call.planner().fractionalBits();
              Fixed left = call.fixed(a, scale);
              Fixed right = call.fixed(b, scale);
              Fixed exact = multiplication.exact(left, right);
              call.planner()
                  .alarms()
                  .testRows(
                      new TestedProduct(multiplication, left, right, exact, exact),
                      LimbProduct.CAUSE);
              return call.real(exact);
            });
  }

  /**
   * The limit leaves the top of the range empty, so that no sum of a few products can wrap around
   * into it.
   */
  static void test(Fixed x) {
    int range = x.planner().rangeBits();
    NarrowRanges.requireWithin(
        x, Math.scalb(1.0, Math.max(range - SPARE_BITS, Math.min(range - 1, LEAST_BITS))));
  }

  /** At the session's scale. */
  public static Value round(Value x) {
    return Operation.of("round", x)
        .elementwise()
        .run(
            in -> in[0],
            call -> {
              Fixed fine = ((Secret) x).fixed().dense();
              Limbs rounded = Limbs.split(fine, call.planner().fractionalBits(), Digits.LATENT);
              test(fine);
              return call.real(rounded);
            });
  }
}
