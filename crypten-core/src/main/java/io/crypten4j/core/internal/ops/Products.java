package io.crypten4j.core.internal.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Digest;
import io.crypten4j.core.internal.layout.Layout;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.protocol.Bilinear;
import io.crypten4j.core.internal.protocol.Operand;
import io.crypten4j.core.internal.protocol.Shared;
import io.crypten4j.core.internal.ring.ConvGeometry;
import io.crypten4j.core.internal.ring.RealKernel;
import io.crypten4j.core.internal.ring.RingKernel;
import io.crypten4j.core.internal.ring.RingKernels;
import io.crypten4j.core.internal.value.Encoding;
import io.crypten4j.core.internal.value.Plain;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Types;
import io.crypten4j.core.internal.value.Value;
import java.util.Arrays;

/** Matrix products and convolutions. Each result is rounded once, after all its terms are added. */
public final class Products {
  private Products() {}

  /** Both operands have at least two dimensions. Those before the last two broadcast. */
  public static Value matmul(Value a, Value b) {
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
    return apply(Operation.of("matmul", x, y), "matmul", new Bilinear.MatrixProduct(), x, y);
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
    return apply(operation, "convolution", convolution, a, b);
  }

  private static Value apply(Operation operation, String name, Bilinear product, Value a, Value b) {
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
        call -> {
          Fixed exact;
          if (a instanceof Secret x && b instanceof Secret y) {
            Shared words =
                call.machine()
                    .primitives()
                    .product(product, x.fixed().operand(), y.fixed().operand());
            exact = Fixed.of(call.machine(), words, shape, x.fractionalBits() + y.fractionalBits());
          } else {
            exact = withPublic(call, name, product, a, b, shape);
          }
          return call.result(exact.withScale(call.scale(type)), type);
        });
  }

  private static Fixed withPublic(
      Operation call, String name, Bilinear product, Value a, Value b, Shape shape) {
    boolean secretFirst = a instanceof Secret;
    Fixed secret = ((Secret) (secretFirst ? a : b)).fixed();
    Plain plain = (Plain) (secretFirst ? b : a);
    int scale = plain.dtype() == DType.REAL ? call.machine().fractionalBits() : 0;
    long[] encoded = Encoding.operand(name, plain, scale, call.machine());
    RingKernel kernel = call.machine().kernel();
    Layout left = a.layout();
    Layout right = b.layout();
    Operand operand = secret.operand();
    Shared words =
        call.machine()
            .linear()
            .map(
                operand.base(),
                shape.numel(),
                share -> {
                  long[] out = new long[shape.numel()];
                  product.addTo(
                      out,
                      kernel,
                      secretFirst ? share : encoded,
                      left,
                      secretFirst ? encoded : share,
                      right);
                  return out;
                });
    return Fixed.of(call.machine(), words, shape, secret.scale() + scale);
  }
}
