package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.ExpBlocks;
import io.crypten4j.core.internal.mpc.ExpRange;
import io.crypten4j.core.internal.mpc.Harmonics;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * The exponential of {@code x = X - r} between two parties. Each side writes its number times
 * {@code log2 e} as a whole part modulo 128 and a fraction. Modulo {@code 2^128 - 1} doubling is a
 * rotation, so the dealer shares {@code 2^-fraction} rotated by its whole part, and the parties
 * rotate their shares by the other. Bits 32 to 95 of the two then add up to the power of two,
 * rounded at random.
 */
final class ExpRotation {
  /** With more fractional bits in the argument, too few are left for {@code log2 e}. */
  static final int MAX_INPUT_SCALE = 28;

  private static final int WHOLE_BITS = 7;
  private static final int DEALT_BITS = 30;
  private static final int DROPPED_BITS = 32;
  private static final int WIDTH = WordSource.CHUNK / 2;
  private static final double LN_2 = StrictMath.log(2);

  private ExpRotation() {}

  static AdditiveShare plan(OnlinePhase online, AdditiveShare x, ExpRange range) {
    Masked masked = online.masked(x);
    long id = online.schedule().freshId();
    int length = x.length();
    long multiplier = Math.round(Math.scalb(1 / LN_2, Long.SIZE - WHOLE_BITS - range.inputScale()));
    int factorScale = ExpBlocks.factorScale(range);
    int lift = range.resultScale() - factorScale + DROPPED_BITS - DEALT_BITS;
    RequestArguments arguments =
        new RequestArguments().ids(id).add(masked.mask()).add(length, multiplier, lift);
    Supplier<long[]> work =
        () -> {
          long[] opened = masked.opened().words();
          ExpBlocks.Growth growth = new ExpBlocks.Growth(LN_2, Math.scalb(1.0, factorScale));
          WordSource dealt = online.dealt(id);
          // The low bits of two shares carry or not at random. A simulation's one share needs that
          // chance added.
          WordSource chance =
              online.schedule().peers().holders() == 1 ? online.common().stream(id) : null;
          long[] shares = new long[2 * Math.min(WIDTH, length)];
          long[] added = new long[Math.min(WIDTH, length)];
          Arrays.fill(added, online.firstOnly() & 1L << DROPPED_BITS);
          long[] out = new long[length];
          for (int at = 0; at < length; at += WIDTH) {
            int count = Math.min(WIDTH, length - at);
            dealt.next(shares, 2 * count);
            if (chance != null) {
              chance.next(added, count);
              Arrays.setAll(added, i -> added[i] >>> -DROPPED_BITS);
            }
            for (int i = 0; i < count; i++) {
              out[at + i] =
                  power(
                      opened[at + i] * multiplier,
                      shares[2 * i],
                      shares[2 * i + 1],
                      added[i],
                      growth);
            }
          }
          return out;
        };
    Request request = Gadget.ROTATION.request(arguments, 2L * length);
    return online.shared(online.schedule().compute(length, request, work, masked.opened()));
  }

  private static long power(
      long exponent, long low, long high, long added, ExpBlocks.Growth growth) {
    int whole = (int) (exponent >>> -WHOLE_BITS);
    long dropped = rotated(low, high, whole) & ((1L << DROPPED_BITS) - 1);
    long kept = rotated(low, high, whole - DROPPED_BITS) + ((dropped + added) >>> DROPPED_BITS);
    return kept * Harmonics.round(growth.over(exponent << WHOLE_BITS));
  }

  /** The low word of a 128-bit number that is rotated to the left. */
  private static long rotated(long low, long high, int distance) {
    long swap = (low ^ high) & -(distance >> 6 & 1);
    return (low ^ swap) << distance | (high ^ swap) >>> 1 >>> ~distance;
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource masks = dealing.mask(in.mask());
    int length = in.length();
    long multiplier = in.word();
    int lift = in.integer(0, Long.SIZE);
    ExpBlocks.Growth decay = new ExpBlocks.Growth(-LN_2, Math.scalb(1.0, DEALT_BITS));
    long[] mask = new long[Math.min(WIDTH, length)];
    long[] values = new long[2 * mask.length];
    for (int at = 0; at < length; at += WIDTH) {
      int count = Math.min(WIDTH, length - at);
      masks.next(mask, count);
      for (int i = 0; i < count; i++) {
        long exponent = mask[i] * multiplier;
        long value = Harmonics.round(decay.over(exponent << WHOLE_BITS));
        int distance = lift - (int) (exponent >>> -WHOLE_BITS);
        values[2 * i] = rotated(value, 0, distance);
        values[2 * i + 1] = rotated(0, value, distance);
      }
      out.share(values, 2 * count, ExpRotation::subtract);
    }
  }

  /** Modulo {@code 2^128 - 1}, a borrow from beyond the top is taken from the bottom. */
  private static void subtract(long[] values, long[] part, int words) {
    for (int i = 0; i < words; i += 2) {
      long lowBorrow = borrow(values[i], part[i], 0);
      long around = borrow(values[i + 1], part[i + 1], lowBorrow);
      values[i + 1] -= part[i + 1] + borrow(values[i], part[i], around);
      values[i] -= part[i] + around;
    }
  }

  private static long borrow(long a, long b, long borrowed) {
    return ((~a & b) | (~(a ^ b) & (a - b - borrowed))) >>> 63;
  }
}
