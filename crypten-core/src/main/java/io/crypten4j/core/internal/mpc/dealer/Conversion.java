package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.additive.XorShare;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.List;
import java.util.function.Supplier;

/** Between words that are shared by addition and words that are shared by XOR. */
final class Conversion {
  private static final int WORDS_PER_CHUNK = WordSource.CHUNK / Long.SIZE;

  private Conversion() {}

  /** The opened {@code x + r}, and {@code -r} as the dealer shares it. */
  static List<XorShare> binaryAddends(OnlinePhase online, AdditiveShare x) {
    Masked masked = online.masked(x);
    Cell opened = masked.opened();
    long id = online.schedule().freshId();
    int length = x.length();
    Request request =
        Gadget.TO_BINARY.request(
            new RequestArguments().ids(id).add(masked.mask()).add(length), length);
    Cell known =
        online
            .schedule()
            .compute(
                length, () -> online.firstOnly() != 0 ? opened.words() : new long[length], opened);
    Cell negatedMask =
        online
            .schedule()
            .compute(length, request, () -> online.dealt(id).takeInChunks(length), opened);
    return List.of(XorShare.ofWords(known), XorShare.ofWords(negatedMask));
  }

  static void dealToBinary(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource masks = dealing.mask(in.mask());
    int length = in.length();
    long[] mask = WordSource.buffer(length);
    for (int at = 0; at < length; at += mask.length) {
      int count = Math.min(mask.length, length - at);
      masks.next(mask, count);
      for (int i = 0; i < count; i++) {
        mask[i] = -mask[i];
      }
      out.shareXor(mask, count);
    }
  }

  /** Opens the words under a mask of bits, each of which the dealer shares as a number. */
  static AdditiveShare toArithmetic(OnlinePhase online, XorShare words) {
    Masked masked = online.masked(words);
    long id = online.schedule().freshId();
    int length = masked.opened().length();
    Request request =
        Gadget.FROM_BINARY.request(
            new RequestArguments().ids(id, masked.streamId()).add(length),
            (long) Long.SIZE * length);
    Supplier<long[]> work =
        () -> {
          long[] opened = masked.opened().words();
          WordSource dealt = online.dealt(id);
          long[] bits = new long[Math.min(length, WORDS_PER_CHUNK) * Long.SIZE];
          long[] out = new long[length];
          for (int at = 0; at < length; at += WORDS_PER_CHUNK) {
            int count = Math.min(WORDS_PER_CHUNK, length - at);
            dealt.next(bits, count * Long.SIZE);
            for (int i = 0; i < count; i++) {
              long sum = opened[at + i] & online.firstOnly();
              for (int bit = 0; bit < Long.SIZE; bit++) {
                long flip = -(opened[at + i] >>> bit & 1);
                sum += ((bits[i * Long.SIZE + bit] ^ flip) - flip) << bit;
              }
              out[at + i] = sum;
            }
          }
          return out;
        };
    return online.shared(online.schedule().compute(length, request, work, masked.opened()));
  }

  static void dealFromBinary(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource masks = dealing.bitMask(in.word());
    int length = in.length();
    long[] mask = new long[Math.min(length, WORDS_PER_CHUNK)];
    long[] bits = new long[mask.length * Long.SIZE];
    for (int at = 0; at < length; at += WORDS_PER_CHUNK) {
      int count = Math.min(WORDS_PER_CHUNK, length - at);
      masks.next(mask, count);
      for (int i = 0; i < count * Long.SIZE; i++) {
        bits[i] = mask[i >>> 6] >>> i & 1;
      }
      out.shareSum(bits, count * Long.SIZE);
    }
  }
}
