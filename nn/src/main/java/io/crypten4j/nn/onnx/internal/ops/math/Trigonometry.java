package io.crypten4j.nn.onnx.internal.ops.math;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.LatentDigits;
import io.crypten4j.core.spi.tensor.ops.Precision;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.graph.Narrowing;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * The tangent, the hyperbolic functions and the inverses. Near a pole or the end of a domain, a
 * secret's distance from it keeps all its digits.
 */
public final class Trigonometry {
  private static final double RIGHT_ANGLE = Math.PI / 2;
  private static final double LN_2 = StrictMath.log(2);
  private static final double[] TANGENT =
      Interpolation.fit(
          square ->
              StrictMath.tan(Math.sqrt(square))
                  / Math.sqrt(square)
                  * (RIGHT_ANGLE * RIGHT_ANGLE - square),
          RIGHT_ANGLE * RIGHT_ANGLE,
          4);
  private static final double[] ARCTANGENT =
      Interpolation.fit(square -> StrictMath.atan(Math.sqrt(square)) / Math.sqrt(square), 1, 6);
  private static final double[] ARCCOSINE =
      Interpolation.fit(x -> StrictMath.acos(x) / Math.sqrt(1 - x), 1, 6);

  private Trigonometry() {}

  public static void addTo(OperatorTable table) {
    add(table, "Tan", StrictMath::tan, Trigonometry::tan, (x, y) -> y.square().add(1));
    add(
        table,
        "Atan",
        StrictMath::atan,
        Trigonometry::atan,
        (x, y) -> hypotenuse(x).reciprocal().square());
    add(table, "Acos", StrictMath::acos, Trigonometry::acos, (x, y) -> arcsineSlope(x).neg());
    add(
        table,
        "Asin",
        StrictMath::asin,
        x -> acos(x).neg().add(RIGHT_ANGLE),
        (x, y) -> arcsineSlope(x));
    add(table, "Sinh", StrictMath::sinh, Trigonometry::sinh, (x, y) -> cosh(x));
    add(table, "Cosh", StrictMath::cosh, Trigonometry::cosh, (x, y) -> sinh(x));
    add(
        table,
        "Asinh",
        PlainInverses::asinh,
        Trigonometry::asinh,
        (x, y) -> hypotenuse(x).reciprocal());
    add(
        table,
        "Acosh",
        PlainInverses::acosh,
        Trigonometry::acosh,
        (x, y) -> full(x).sub(1).rsqrt().mul(x.add(1).rsqrt()));
    add(
        table,
        "Atanh",
        PlainInverses::atanh,
        x -> oneLess(x.neg()).log().sub(oneLess(x).log()).mul(0.5),
        (x, y) -> full(oneLess(x).mul(oneLess(x.neg()))).reciprocal());
  }

  /**
   * The slope, from the argument and the result, gives the gradient: that of the parts would be
   * rough.
   */
  private static void add(
      OperatorTable table,
      String name,
      DoubleUnaryOperator plain,
      UnaryOperator<Tensor> secret,
      BinaryOperator<Tensor> slope) {
    table.addUnary(
        name,
        given -> {
          Tensor x = given.detach().to(DType.REAL);
          Tensor y =
              x.isSecret()
                  ? Tensor.of(LatentDigits.of(Value.of(secret.apply(x))))
                  : Tensor.of(((Plain) x.plain()).mapReals(plain));
          return given.requiresGrad() ? Narrowing.withSlope(y, given, slope.apply(x, y)) : y;
        });
  }

  /** What is left once the two nearest poles are divided out is smooth. */
  private static Tensor tan(Tensor x) {
    Tensor turns = x.mul(1 / Math.PI).add(0.5).floor();
    Tensor angle = full(full(x).sub(full(turns.mul(Math.PI))));
    Tensor poles = full(angle.add(RIGHT_ANGLE).mul(angle.neg().add(RIGHT_ANGLE)));
    Tensor rough = Tensor.of(Precision.rounded(Value.of(angle)));
    return rough.mul(rough.square().polynomial(TANGENT)).div(poles);
  }

  private static Tensor atan(Tensor x) {
    Tensor negative = x.lt(0);
    Tensor size = negated(x, negative);
    Tensor steep = size.gt(1);
    Tensor ratio = size.reciprocal().where(steep, size);
    Tensor angle = ratio.mul(ratio.square().polynomial(ARCTANGENT));
    return negated(angle.neg().add(RIGHT_ANGLE).where(steep, angle), negative);
  }

  private static Tensor acos(Tensor x) {
    Tensor negative = x.lt(0);
    Tensor size = negated(full(x), negative);
    Tensor angle =
        oneLess(size)
            .sqrt()
            .mul(Tensor.of(Precision.rounded(Value.of(size))).clampMax(1).polynomial(ARCCOSINE));
    return angle.neg().add(Math.PI).where(negative, angle);
  }

  private static Tensor arcsineSlope(Tensor x) {
    return oneLess(x).rsqrt().mul(oneLess(x.neg()).rsqrt());
  }

  private static Tensor sinh(Tensor x) {
    return halfExp(x).sub(halfExp(x.neg()));
  }

  private static Tensor cosh(Tensor x) {
    return halfExp(x).add(halfExp(x.neg()));
  }

  private static Tensor halfExp(Tensor x) {
    return x.sub(LN_2).exp();
  }

  private static Tensor asinh(Tensor x) {
    Tensor negative = x.lt(0);
    return negated(logOfSum(negated(x, negative), hypotenuse(x)), negative);
  }

  private static Tensor acosh(Tensor x) {
    Tensor inside = full(x).clampMin(1);
    return logOfSum(inside, full(inside.sub(1)).sqrt().mul(inside.add(1).sqrt()));
  }

  /** Half the sum is in range wherever its terms are. */
  private static Tensor logOfSum(Tensor a, Tensor b) {
    return a.add(b).mul(0.5).log().add(LN_2);
  }

  /** The root of one more than the square, which a norm takes without forming the square. */
  private static Tensor hypotenuse(Tensor x) {
    return Tensor.stack(-1, x, Tensor.full(x.shape(), 1)).norm(2, -1);
  }

  private static Tensor oneLess(Tensor x) {
    return full(full(x).neg().add(1));
  }

  private static Tensor negated(Tensor x, Tensor where) {
    return x.neg().where(where, x);
  }

  private static Tensor full(Tensor x) {
    return Tensor.of(Precision.full(Value.of(x)));
  }
}
