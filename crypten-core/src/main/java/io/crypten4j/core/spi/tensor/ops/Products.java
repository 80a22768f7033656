package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Digest;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.LimbProduct;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Multiplication;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.SmallValues;
import io.crypten4j.core.spi.tensor.Types;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.words.kernels.RealKernel;
import io.crypten4j.core.spi.words.kernels.RingKernels;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import java.util.Arrays;
import java.util.List;

/** Matrix products and convolutions. Each result is rounded once, after all its terms are added. */
public final class Products {
  private Products() {}

  /** Both operands have at least two dimensions. Those before the last two broadcast. */
  public static Value matmul(Value a, Value b) {
    return matmul("matmul", a, b, Backpropagation.purposeOfProducts());
  }

  /**
   * The same for two secret reals. Its alarm is sure at any size, and opens neither of them again.
   */
  public static Value decodingMatmul(Secret a, Secret b) {
    return matmul("decoding matmul", a, b, LimbProduct.Purpose.DECODING);
  }

  private static Value matmul(String name, Value a, Value b, LimbProduct.Purpose purpose) {
    List<Value> both = asMatrices(a, b);
    Value x = both.get(0);
    Value y = both.get(1);
    return apply(Operation.of(name, x, y), new Bilinear.MatrixProduct(), x, y, purpose);
  }

  /** The operands of a matrix product, with the same leading dimensions. */
  static List<Value> asMatrices(Value a, Value b) {
    Shape left = a.shape();
    Shape right = b.shape();
    if (left.rank() < 2 || right.rank() < 2 || left.size(-1) != right.size(-2)) {
      throw Shapes.mismatch("matmul", left, right, "cannot be multiplied as matrices");
    }
    Shape batch;
    try {
      batch =
          Shapes.broadcast("matmul", left.with(-1, 1).with(-2, 1), right.with(-1, 1).with(-2, 1));
    } catch (IllegalArgumentException e) {
      throw Shapes.mismatch("matmul", left, right, "have batch dimensions that do not broadcast");
    }
    Value x = Movement.expand(a, batch.with(-2, left.size(-2)).with(-1, left.size(-1)));
    Value y = Movement.expand(b, batch.with(-2, right.size(-2)).with(-1, right.size(-1)));
    return List.of(x, y);
  }

  /** The caller has checked that the operands' shapes are those of the geometry. */
  public static Value convolve(Bilinear.Convolution convolution, Value a, Value b) {
    ConvGeometry g = convolution.geometry();
    Operation operation =
        Operation.of("convolution", a, b)
            .withArguments(
                () ->
                    new Digest()
                        .add(convolution.unknown().name().hashCode())
                        .add(g.groups())
                        .add(
                            Arrays.deepHashCode(
                                new int[][] {
                                  g.input(), g.output(), g.stride(), g.padding(), g.dilation()
                                }))
                        .value());
    return apply(operation, convolution, a, b, Backpropagation.purposeOfProducts());
  }

  private static Value apply(
      Operation operation, Bilinear product, Value a, Value b, LimbProduct.Purpose purpose) {
    Shape shape = product.resultShape(a.shape(), b.shape());
    DType type = Types.widest(DType.INT, a.dtype(), b.dtype());
    if (a.dtype() == DType.REAL && b.dtype() == DType.REAL) {
      operation.rescaling();
    }
    return operation.run(
        in -> {
          long[] out = new long[shape.numel()];
          product.addTo(
              out,
              type == DType.REAL ? RealKernel.INSTANCE : RingKernels.best(),
              in[0].as(type).storage(),
              in[0].layout(),
              in[1].as(type).storage(),
              in[1].layout());
          return Plain.wrap(type, shape, out);
        },
        call ->
            call.result(
                secret(
                    call, new LimbProduct(new Multiplication.Summed(product), purpose), a, b, type),
                type));
  }

  private static Limbs secret(Operation call, LimbProduct product, Value a, Value b, DType type) {
    Limbs x = operand(call, a);
    Limbs y = operand(call, b);
    if (type == DType.INT) {
      return Limbs.of(product.multiplication().exact(x.high(), y.high()));
    }

    if (a.dtype() == b.dtype()) {
      Digits digits = ResultDigits.ofSummedProducts(a, b);
      boolean small = x.digits() == Digits.SMALL || y.digits() == Digits.SMALL;
      return product.of(x, y, call.scale(type), small ? Digits.SMALL : digits);
    }
    boolean realsFirst = a.dtype() == DType.REAL;
    Value whole = realsFirst ? b : a;
    Limbs result =
        product.ofWhole(
            realsFirst ? x : y,
            (realsFirst ? y : x).high(),
            realsFirst,
            whole.dtype() == DType.INT);
    int scale = call.scale(type);
    return scale == result.high().scale() ? result : Limbs.of(result.rounded(scale));
  }

  /**
   * A handful of public reals always keep their digits, so that the dealer learns nothing of them.
   */
  private static Limbs operand(Operation call, Value x) {
    if (x instanceof Secret secret) {
      return secret.limbs();
    }
    Planner planner = call.planner();
    Plain plain = (Plain) x;
    if (plain.dtype() != DType.REAL) {
      return call.limbs(plain, 0);
    }
    Digits digits =
        plain.storage().length <= SmallValues.HANDFUL || Backpropagation.isRunning()
            ? Digits.ACTIVE
            : SmallValues.of(plain, planner.fractionalBits(), planner.finestBits());
    return call.limbs(plain, planner.fractionalBits()).with(digits);
  }
}
