package io.crypten4j.data.internal.stats;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Exact secret integers wider than the ring: digits in base 2^24 along the last dimension, the
 * lowest first. In normal form only the highest may be negative or pass the base.
 */
public final class WideIntegers {
  /** Leaves room in a word for a sum of products of two limbs. */
  private static final int BITS = 24;

  private WideIntegers() {}

  /** The normal form. */
  public static long[] of(BigInteger value, int count) {
    long[] limbs = new long[count];
    for (int i = 0; i < count - 1; i++) {
      limbs[i] = value.shiftRight(i * BITS).longValue() & ((1L << BITS) - 1);
    }
    limbs[count - 1] = value.shiftRight((count - 1) * BITS).longValueExact();
    return limbs;
  }

  /** The number that these limbs stand for. */
  public static BigInteger value(long[] limbs) {
    return IntStream.range(0, limbs.length)
        .mapToObj(i -> BigInteger.valueOf(limbs[i]).shiftLeft(i * BITS))
        .reduce(BigInteger.ZERO, BigInteger::add);
  }

  /** Brings sums or squares, whose limbs lie along the first dimension, into normal form. */
  public static Tensor carried(Tensor limbs) {
    List<Tensor> normal = new ArrayList<>();
    Tensor limb = limbs.narrow(0, 0, 1);
    for (int i = 1; i < limbs.size(0); i++) {
      Tensor carry = Tensor.of(limb.shared().toBinary().shiftRight(BITS).toArithmetic());
      normal.add(limb.sub(carry.mul(1L << BITS)));
      limb = limbs.narrow(0, i, 1).add(carry);
    }
    normal.add(limb);
    return Tensor.cat(0, normal);
  }

  /** The square of one number in normal form, in twice as many limbs and without carries. */
  public static Tensor square(Tensor limbs) {
    int count = limbs.size(0);
    Tensor products = limbs.unsqueeze(1).mul(limbs.unsqueeze(0));
    return Tensor.stack(
            0,
            IntStream.range(0, count)
                .mapToObj(i -> products.select(0, i).pad(i, count - i))
                .toList())
        .sum(0);
  }

  /** Whether one number in normal form is at least a public one. */
  public static Tensor atLeast(Tensor limbs, BigInteger bound) {
    return atLeast(limbs, Tensor.ofLongs(of(bound, limbs.size(0))));
  }

  /** Whether numbers in normal form are at least the others. Leading dimensions broadcast. */
  public static Tensor atLeast(Tensor limbs, Tensor others) {
    Tensor signs = limbs.gt(others).to(DType.INT).sub(limbs.lt(others).to(DType.INT));
    // A limb that differs outweighs all below it.
    long[] weights = IntStream.range(0, limbs.size(-1)).mapToLong(i -> 1L << i).toArray();
    return signs.mul(Tensor.ofLongs(weights)).sum(-1).ge(Tensor.ofLongs(0));
  }
}
