package io.crypten4j.core.internal.math;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Layout;
import io.crypten4j.core.internal.protocol.Bilinear;
import io.crypten4j.core.internal.protocol.Shared;
import java.util.function.UnaryOperator;

/** A product of two tensors, of which one may be public. */
public sealed interface Multiplication {
  /** Both operands are secret, and broadcast. */
  Multiplication ELEMENTWISE = new Elementwise();

  /** The product modulo 2^64, whose scale is the sum of the two. */
  Fixed exact(Fixed a, Fixed b);

  /** See {@link #ELEMENTWISE}. */
  record Elementwise() implements Multiplication {
    @Override
    public Fixed exact(Fixed a, Fixed b) {
      return a.times(b);
    }
  }

  /** A matrix product or a convolution. */
  record Summed(Bilinear product) implements Multiplication {
    @Override
    public Fixed exact(Fixed a, Fixed b) {
      Machine machine = a.machine();
      Shape shape = product.resultShape(a.shape(), b.shape());
      long[] left = a.known();
      long[] right = b.known();
      Shared words;
      if (left == null && right == null) {
        words = machine.primitives().product(product, a.operand(), b.operand());
      } else {
        Layout leftLayout = a.layout();
        Layout rightLayout = b.layout();
        UnaryOperator<long[]> local =
            share -> {
              long[] out = new long[shape.numel()];
              product.addTo(
                  out,
                  machine.kernel(),
                  left == null ? share : left,
                  leftLayout,
                  right == null ? share : right,
                  rightLayout);
              return out;
            };
        words = machine.linear().map((left == null ? a : b).operand().base(), shape.numel(), local);
      }
      return Fixed.of(machine, words, shape, a.scale() + b.scale());
    }
  }
}
