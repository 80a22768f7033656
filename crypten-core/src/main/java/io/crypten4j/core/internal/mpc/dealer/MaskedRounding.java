package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.Factors;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.Lanes;
import io.crypten4j.core.internal.mpc.dealing.Mask;
import io.crypten4j.core.internal.mpc.dealing.MaskTerms;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Truncation and public scaling among any number of parties, from {@code c = x + 2^62 + r}. The top
 * bit of {@code x + 2^62} is clear, so that sum wrapped exactly when the top bit of {@code r} is
 * set and that of {@code c} is not. Nothing is left to chance but the last bit.
 */
final class MaskedRounding {
  private static final long OFFSET = 1L << 62;

  private MaskedRounding() {}

  static AdditiveShare truncate(OnlinePhase online, AdditiveShare x, int bits) {
    Masked masked = online.masked(x);
    long id = online.schedule().freshId();
    int length = x.length();
    Lanes lanes = Lanes.atLeast(bits);
    RequestArguments arguments =
        new RequestArguments().ids(id).add(masked.mask()).add(length, bits);
    Request request = Gadget.TRUNCATE.request(arguments, (long) length + lanes.wordsFor(length));
    Supplier<long[]> work =
        () -> {
          long first = online.firstOnly();
          long[] opened = masked.opened().words();
          WordSource dealt = online.dealt(id);
          long[] out = new long[length];
          long[] shifted = WordSource.buffer(length);
          long[] top = WordSource.buffer(length);
          for (int at = 0; at < length; at += top.length) {
            int count = Math.min(top.length, length - at);
            dealt.next(shifted, count);
            lanes.read(dealt, top, count);
            for (int i = 0; i < count; i++) {
              long c = opened[at + i] + OFFSET;
              out[at + i] =
                  (first & ((c >>> bits) - (OFFSET >>> bits)))
                      - shifted[i]
                      + ((~c >> 63 & top[i]) << -bits);
            }
          }
          return out;
        };
    return online.shared(online.schedule().compute(length, request, work, masked.opened()));
  }

  static void dealTruncation(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource mask = dealing.mask(in.mask());
    int length = in.length();
    int bits = in.integer(1, 62);
    MaskTerms.forTruncation(
        mask,
        length,
        bits,
        out::shareSum,
        (top, count) -> out.shareSum(top, count, Lanes.atLeast(bits)));
  }

  /**
   * As integers, {@code x + 2^62 = c - sum of r_i + 2^64 (carries + wrapped)}. Each party
   * multiplies its own terms, so the dealer, who shares the carries, learns nothing about the
   * factors.
   */
  static AdditiveShare scale(OnlinePhase online, AdditiveShare x, Factors factors) {
    Masked masked = online.masked(x);
    long id = online.schedule().freshId();
    int length = x.length();
    int indexMask = factors.indexMask();
    // Each party rounds its own product, so they do it this many bits below the result's last.
    int guardBits = 62 - factors.resultBits();
    Request request =
        Gadget.SCALE.request(
            new RequestArguments().ids(id).add(masked.mask()).add(length), 2L * length);
    Supplier<long[]> work =
        () -> {
          long first = online.firstOnly();
          long[] opened = masked.opened().words();
          WordSource dealt = online.dealt(id);
          WordSource masks = online.mask(masked.mask());
          long[] out = new long[length];
          long[] mask = WordSource.buffer(length);
          long[] carries = WordSource.buffer(length);
          long[] top = WordSource.buffer(length);
          for (int at = 0; at < length; at += top.length) {
            int count = Math.min(top.length, length - at);
            masks.next(mask, count);
            dealt.next(carries, count);
            dealt.next(top, count);
            for (int i = 0; i < count; i++) {
              long whole = factors.fraction()[(at + i) & indexMask] >> -guardBits;
              long fraction = factors.fraction()[(at + i) & indexMask] << guardBits;
              long c = opened[at + i] + OFFSET;
              long known =
                  whole * (c - OFFSET) + Factors.multiplyHigh(fraction, c) - (fraction >>> 2);
              long own = whole * mask[i] + Factors.multiplyHigh(fraction, mask[i]);
              out[at + i] = (first & known) - own + fraction * (carries[i] + (~c >> 63 & top[i]));
            }
          }
          return out;
        };
    Cell guarded = online.schedule().compute(length, request, work, masked.opened());
    Cell value = x.share();
    Cell fractions = truncate(online, online.shared(guarded), guardBits).share();
    Supplier<long[]> sum =
        () -> {
          long[] in = value.words();
          long[] out = fractions.words().clone();
          for (int i = 0; i < length; i++) {
            out[i] += in[i] * factors.whole()[i & indexMask];
          }
          return out;
        };
    return online.shared(online.schedule().compute(length, sum, value, fractions));
  }

  static void dealScaling(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    Mask mask = in.mask();
    List<WordSource> parts =
        IntStream.range(0, dealing.prgs().size())
            .mapToObj(party -> dealing.part(mask, party))
            .toList();
    int length = in.length();
    long[] part = WordSource.buffer(length);
    long[] sum = WordSource.buffer(length);
    long[] carries = WordSource.buffer(length);
    for (int at = 0; at < length; at += sum.length) {
      int count = Math.min(sum.length, length - at);
      Arrays.fill(sum, 0);
      Arrays.fill(carries, 0);
      for (WordSource source : parts) {
        source.next(part, count);
        for (int i = 0; i < count; i++) {
          long total = sum[i] + part[i];
          carries[i] += ((sum[i] & part[i]) | ((sum[i] | part[i]) & ~total)) >>> 63;
          sum[i] = total;
        }
      }
      for (int i = 0; i < count; i++) {
        sum[i] >>>= 63;
      }
      out.shareSum(carries, count);
      out.shareSum(sum, count);
    }
  }
}
