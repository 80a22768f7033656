package io.crypten4j.data.internal.score;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.RawWords;
import io.crypten4j.data.internal.parties.Integers;

/** Rounds figures while they are secret, since their last digits could tell of single rows. */
final class Rounded {
  private static final int LEADING_BITS = 13;
  private static final int WIDTH = 61;

  private Rounded() {}

  /** Reals as whole numbers of steps of 2^-bits, on which arithmetic is exact. */
  static Tensor words(Tensor reals, int bits) {
    return reals.isSecret()
        ? Tensor.of(RawWords.of((Secret) reals.shared(), bits))
        : reals.mul(1L << bits).round().to(DType.INT);
  }

  /** The quotient of integers in steps of 1/steps, to the nearest, up to about the largest. */
  static Tensor quotient(Tensor dividend, Tensor divisor, long steps, int largest) {
    return Integers.quotient(
        dividend.mul(2 * steps).add(divisor),
        divisor.mul(2),
        Long.SIZE - Long.numberOfLeadingZeros(steps * largest));
  }

  /** A secret real that is not negative, to four significant digits. */
  static Tensor toLeadingBits(Tensor real) {
    int bits = real.shared().fractionalBits();
    Tensor words = words(real, bits);
    Tensor top = Integers.TopBit.of(words, WIDTH).value();
    Tensor step = Integers.shiftRight(top, LEADING_BITS - 1).maximum(Integers.constant(2));
    return Tensor.of(RawWords.asReals(Value.of(Integers.roundTo(words, step)), bits));
  }
}
