package io.crypten4j.data.internal.parties;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Exact arithmetic on secret integers, which does not depend on the session's precision. */
public final class Integers {
  private static final int DIGIT_BITS = 4;

  private Integers() {}

  /** The supplier runs at the owner only. */
  public static Tensor from(Party owner, Shape shape, Supplier<long[]> values) {
    return Tensor.secret(owner, shape, DType.INT, () -> PlainTensor.of(values.get(), shape));
  }

  /** Every party's integers, along a new first dimension. */
  public static Tensor fromEach(Session mpc, Shape shape, Function<Party, long[]> values) {
    return Tensor.stack(
        0,
        mpc.parties().stream()
            .map(owner -> from(owner, shape, () -> values.apply(owner)))
            .toList());
  }

  /** A public integer. Comparing with a double would make reals of both sides. */
  public static Tensor constant(long value) {
    return Tensor.of(PlainTensor.of(new long[] {value}, Shape.of()));
  }

  /** A public vector. */
  public static Tensor vector(int length, IntToLongFunction element) {
    return Tensor.ofLongs(IntStream.range(0, length).mapToLong(element).toArray());
  }

  /** A public vector of these, such as the indices of rows. */
  public static Tensor vector(int[] values) {
    return vector(values.length, i -> values[i]);
  }

  /** How many of the booleans along a dimension are true. */
  public static Tensor count(Tensor booleans, int dim) {
    return booleans.to(DType.INT).sum(dim);
  }

  /** Where they are not zero, for integers that are never negative. */
  public static Tensor isPositive(Tensor x) {
    return x.gt(constant(0));
  }

  public static Tensor shiftRight(Tensor x, int bits) {
    return Tensor.of(x.shared().toBinary().shiftRight(bits).toArithmetic());
  }

  /** Rounds to multiples of secret powers of two, from 2 up. */
  public static Tensor roundTo(Tensor x, Tensor step) {
    Tensor lifted = x.add(shiftRight(step, 1));
    return Tensor.of(lifted.shared().toBinary().and(step.neg().shared().toBinary()).toArithmetic());
  }

  /** The power of two that is nearest by ratio, for integers below 2^bits. */
  public static Tensor nearestPowerOfTwo(Tensor x, int bits) {
    Tensor passed = x.unsqueeze(-1).gt(vector(bits, i -> (long) Math.scalb(Math.sqrt(2), i)));
    return weigh(passed, i -> 1L << i).add(1);
  }

  /** Rounded down. The quotient must be below 2^bits, and the divisor below 2^(62 - bits). */
  public static Tensor quotient(Tensor dividend, Tensor divisor, int bits) {
    return largest(bits, trials -> trials.mul(divisor.unsqueeze(-1)).le(dividend.unsqueeze(-1)));
  }

  /**
   * The largest integers below 2^bits that pass a test, which all smaller ones pass too.
   *
   * @param test gets several trials for each integer, along the last dimension
   */
  public static Tensor largest(int bits, UnaryOperator<Tensor> test) {
    Tensor found = constant(0);
    for (int left = bits; left > 0; left -= DIGIT_BITS) {
      int shift = Math.max(0, left - DIGIT_BITS);
      Tensor digits = vector((1 << (left - shift)) - 1, i -> (i + 1L) << shift);
      found = found.add(count(test.apply(found.unsqueeze(-1).add(digits)), -1).mul(1L << shift));
    }
    return found;
  }

  /**
   * Where the highest set bit of positive integers below 2^width is.
   *
   * @param position from 0
   * @param value 2^position
   * @param lift the power of two that moves it to {@code width - 1}
   */
  public record TopBit(Tensor position, Tensor value, Tensor lift) {
    public static TopBit of(Tensor x, int width) {
      Tensor reached = x.unsqueeze(-1).ge(vector(width - 1, i -> 2L << i));
      return new TopBit(
          count(reached, -1),
          weigh(reached, i -> 1L << i).add(1),
          constant(1L << (width - 1)).sub(weigh(reached, i -> 1L << (width - 2 - i))));
    }
  }

  private static Tensor weigh(Tensor booleans, IntToLongFunction weight) {
    return booleans.to(DType.INT).mul(vector(booleans.size(-1), weight)).sum(-1);
  }
}
