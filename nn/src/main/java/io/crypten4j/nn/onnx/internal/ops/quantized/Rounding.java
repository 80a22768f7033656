package io.crypten4j.nn.onnx.internal.ops.quantized;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Infinities;
import io.crypten4j.core.spi.tensor.ops.RawWords;
import io.crypten4j.nn.onnx.internal.graph.ElementType;

/** From a number of steps to the nearest integer of a quantised type. */
final class Rounding {
  /**
   * A secret within so many last places of a tie counts as on it, since a product may be that far
   * off.
   */
  private static final int TIE_PLACES = 4;

  /** Beyond every quantised type, whatever the zero point. */
  private static final double BEYOND = 0x1p20;

  private Rounding() {}

  static Tensor saturated(Tensor steps, Tensor zero, ElementType type) {
    if (type.dtype != DType.INT || type.bits > Short.SIZE) {
      throw new IllegalArgumentException(
          "it quantises to " + type + "; expected integers of up to 16 bits");
    }
    return nearest(steps).add(zero).clamp((double) type.least(), (double) type.most());
  }

  /** The even one at a tie. */
  static Tensor nearest(Tensor steps) {
    if (!steps.isSecret()) {
      return Tensor.of(
              ((Plain) steps.plain())
                  .mapReals(
                      step ->
                          Double.isNaN(step)
                              ? -BEYOND
                              : Math.rint(Math.max(-BEYOND, Math.min(BEYOND, (float) step)))))
          .to(DType.INT);
    }
    Tensor finite = Infinities.mayBeMasked(Value.of(steps)) ? steps.clamp(-BEYOND, BEYOND) : steps;
    int bits = finite.shared().fractionalBits();
    Tensor words = Tensor.of(RawWords.of((Secret) Value.of(finite), bits));
    long half = 1L << (bits - 1);
    // One term rises just after 0.5, 2.5 and so on, and the other just before 1.5, 3.5 and so on.
    return floor(words.add(3 * half - TIE_PLACES - 1), bits + 1)
        .add(floor(words.add(half + TIE_PLACES), bits + 1));
  }

  /** A truncation is at most one too high, and the remainder's sign says where. */
  private static Tensor floor(Tensor words, int bits) {
    Tensor near = WideReals.truncate(words, bits);
    return near.sub(words.sub(near.mul(1L << bits)).lt(0));
  }
}
