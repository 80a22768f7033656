package io.crypten4j.core.spi;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.spi.tensor.Context;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Divides shared sums by their shared count. The quotient is rounded exactly: the error of an
 * approximate reciprocal is a function of the count, and would show in weights that did not move.
 * All numbers here are integers.
 */
public final class ExactQuotients {
  /** A sum comes in two words: {@code high * RADIX + low}. */
  public static final int RADIX = 1 << 8;

  private static final int NEWTON_STEPS = 4;

  private final Context context;
  private final Fixed count;

  /** The power of two that takes the count above 2^31, and at most to 2^32. */
  private final Fixed shift;

  /** 2^62 / (count * shift), to 28 bits. */
  private final Fixed coarse;

  /** 2^49 / count, to 17 bits or more. */
  private final Fixed fine;

  private ExactQuotients(Context context, Fixed count) {
    this.context = context;
    this.count = count;
    List<BitShare> small =
        count.lessThan(LongStream.range(0, 31).map(i -> (1L << (31 - i)) + 1).toArray());
    Fixed power = count.affine(0, 1);
    for (int i = 0; i < small.size(); i++) {
      power = power.plus(ones(count, small.get(i)).affine(1L << i, 0));
    }
    shift = power;
    coarse = reciprocal(over(count.times(shift), 2));
    fine = over(coarse.times(shift), 13);
  }

  /**
   * From this party's share of the count. The parties learn only whether that is from {@code least}
   * to {@code most}, which is at most 2^32; if not, this is empty.
   */
  public static Optional<ExactQuotients> by(
      Session session, long countShare, long least, long most) {
    Coverage.requireTrustedParties(session.settings(), "shares that a client gives or takes");
    Context context = Context.of(session);
    Fixed count = plan(context, "the count", () -> adopt(context, new long[] {countShare}));
    return Purpose.of(
                    "whether the count of samples is possible",
                    () -> secret(context, "its check", () -> possible(count, least, most)).reveal())
                .item()
            == 0
        ? Optional.empty()
        : Optional.of(plan(context, "its reciprocal", () -> new ExactQuotients(context, count)));
  }

  /** From this party's shares of the sums' two words. It takes over the arrays. */
  public ArithmeticSharedTensor of(long[] high, long[] low) {
    return secret(context, "means", () -> of(adopt(context, high), adopt(context, low)));
  }

  private Fixed of(Fixed high, Fixed low) {
    // Within 8 of high / count, which leaves a rest below 2^12 counts.
    Fixed upper = over(over(high.times(shift), 32).times(coarse), 30);
    Fixed rest = high.minus(upper.times(count)).affine(RADIX, 0).plus(low);
    // Within 1 of the integer nearest to rest / count. The remainder tells on which side.
    Fixed lower = over(rest.times(fine), 49);
    Fixed twiceLeft = rest.minus(lower.times(count)).affine(2, 0);
    return upper
        .affine(RADIX, 1)
        .plus(lower)
        .minus(negative(twiceLeft.plus(count)))
        .minus(negative(twiceLeft.minus(count)));
  }

  /** Newton's method for 2^60 / x, from 2^29 to 2^30. The first guess, 3 - 2x, has 3 bits. */
  private static Fixed reciprocal(Fixed x) {
    Fixed y = x.affine(-2, 3L << 30);
    for (int step = 0; step < NEWTON_STEPS; step++) {
      y = over(y.times(over(x.times(y), 30).affine(-1, 2L << 30)), 30);
    }
    return y;
  }

  private static Fixed possible(Fixed count, long least, long most) {
    List<BitShare> below = count.lessThan(least, most + 1);
    return ones(count, below.get(0)).affine(-1, 1).keptWhere(below.get(1));
  }

  private static Fixed negative(Fixed x) {
    return ones(x, x.lessThanWithin(41, 0).get(0));
  }

  private static Fixed ones(Fixed like, BitShare bits) {
    return Fixed.ofBits(like.planner(), bits, like.shape());
  }

  /** {@code x / 2^bits}, rounded up or down. */
  private static Fixed over(Fixed x, int bits) {
    return x.relabelled(bits).withScale(0);
  }

  private static Fixed adopt(Context context, long[] words) {
    return Fixed.of(context.planner(), context.backend().adopt(words), Shape.of(words.length), 0);
  }

  private static ArithmeticSharedTensor secret(Context context, String what, Supplier<Fixed> work) {
    return plan(context, what, () -> context.secret(work.get(), DType.INT));
  }

  private static <T> T plan(Context context, String what, Supplier<T> work) {
    return context.transcript().record(() -> "average: " + what, work);
  }
}
