package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.Factors;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.additive.PairRounder;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.Lanes;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.PackedBits;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.function.Supplier;

/**
 * Truncation and public scaling between two parties, for one bit each: the dealer helps them to
 * shares of the wrap that {@link PairRounder} needs. Its part does not depend on the factor.
 */
final class PairRounding {
  private PairRounding() {}

  static AdditiveShare truncate(OnlinePhase online, Resharing x, int bits) {
    return round(online, x, Lanes.atLeast(bits), PairRounder.truncation(bits));
  }

  static AdditiveShare scale(OnlinePhase online, Resharing x, Factors factors) {
    return round(online, x, Lanes.atLeast(Long.SIZE), PairRounder.scaling(factors));
  }

  private static AdditiveShare round(
      OnlinePhase online, Resharing x, Lanes lanes, PairRounder rounding) {
    int length = x.words().length();
    Masked tops = online.open(x.topBit(), Addition.XOR);
    long id = online.schedule().freshId();
    RequestArguments arguments =
        new RequestArguments().ids(id, tops.streamId()).add(length, lanes.shift());
    Request request = Gadget.WRAP_BIT.request(arguments, lanes.wordsFor(length));
    Supplier<long[]> work =
        online.schedule().peers().holders() == 1
            ? () -> simulate(online.prg().stream(id), x.words().words(), rounding)
            : () -> finish(online, x, tops, lanes, online.dealt(id), rounding);
    return online.shared(online.schedule().compute(length, request, work, tops.opened()));
  }

  /**
   * Party i sent {@code e_i = t_i ^ u_i}, where {@code t_i} is its top bit. Then {@code t_0 | t_1}
   * is {@code (t_0 & ~e_1) + (e_0 ? e_1 : t_1) - (1 - 2 (e_0 ^ e_1)) [u_0 u_1]}. The result takes
   * the place of the words.
   */
  private static long[] finish(
      OnlinePhase online,
      Resharing x,
      Masked tops,
      Lanes lanes,
      WordSource dealt,
      PairRounder rounding) {
    boolean first = online.schedule().peers().isFirst();
    long[] words = x.words().words();
    long[] top = x.topBit().words();
    long[] both = tops.opened().words();
    long[] own = online.mask(tops.mask()).take(both.length);
    for (int i = 0; i < own.length; i++) {
      long received = both[i] ^ top[i] ^ own[i];
      own[i] = first ? top[i] & ~received : top[i] ^ (received & own[i]);
    }
    long[] share = WordSource.buffer(words.length);
    long[] wrap = WordSource.buffer(words.length);
    for (int at = 0; at < words.length; at += share.length) {
      int count = Math.min(share.length, words.length - at);
      lanes.read(dealt, wrap, count);
      for (int from = 0; from < count; from += Long.SIZE) {
        int block = (at + from) >>> 6;
        wrapShares(wrap, from, Math.min(count, from + Long.SIZE), own[block], ~both[block]);
      }
      System.arraycopy(words, at, share, 0, count);
      rounding.apply(at, count, first, share, wrap);
      System.arraycopy(share, 0, words, at, count);
    }
    return words;
  }

  private static void wrapShares(long[] wrap, int from, int to, long ownBits, long negatedBits) {
    long own = ownBits;
    long negated = negatedBits;
    for (int i = from; i < to; i++, own >>>= 1, negated >>>= 1) {
      long bit = negated & 1;
      wrap[i] = (wrap[i] ^ -bit) + bit + (own & 1);
    }
  }

  /** A simulation holds the whole value, and splits it afresh to round as two parties would. */
  private static long[] simulate(WordSource random, long[] first, PairRounder rounding) {
    long[] second = random.take(first.length);
    long[] wrap = new long[first.length];
    for (int i = 0; i < first.length; i++) {
      first[i] -= second[i];
      wrap[i] = (first[i] | second[i]) >>> 63;
    }
    rounding.apply(0, first.length, true, first, wrap);
    rounding.apply(0, first.length, false, second, new long[first.length]);
    Addition.RING.addRun(second, 0, first, 0, 1, first.length);
    return first;
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    long maskId = in.word();
    int length = in.length();
    Lanes lanes = new Lanes(in.integer(0, 2));
    if (dealing.prgs().size() == 1) {
      return;
    }
    long[] both = dealing.prgs().get(0).stream(maskId).take(PackedBits.wordsFor(length));
    long[] second = dealing.prgs().get(1).stream(maskId).take(both.length);
    for (int i = 0; i < both.length; i++) {
      both[i] &= second[i];
    }
    long[] values = WordSource.buffer(length);
    for (int at = 0; at < length; at += values.length) {
      int count = Math.min(values.length, length - at);
      PackedBits.unpack(both, at, values, count);
      for (int i = 0; i < count; i++) {
        values[i] &= 1;
      }
      out.shareSum(values, count, lanes);
    }
  }
}
