package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.ring.Counts;
import java.util.List;
import java.util.function.Supplier;

/**
 * The products of two limbs with one operand, of which the low one will be truncated and added to
 * the other. The middle 32 bits of its correction pass that truncation unchanged, so the dealer
 * adds them to the high one's, and sends only the 16 bits at each end.
 */
final class LimbProducts {
  private static final int END_BITS = 16;
  private static final long MIDDLE = 0xFFFF_FFFFL << END_BITS;

  private LimbProducts() {}

  static boolean pay(int droppedBits) {
    return droppedBits >= 0 && droppedBits <= END_BITS;
  }

  static List<Share> plan(
      OnlinePhase online, LocalProduct high, LocalProduct low, int droppedBits) {
    Schedule schedule = online.schedule();
    long id = schedule.freshId();
    int length = high.length();
    long round = Math.max(high.round(schedule), low.round(schedule));
    Cell highSum = new Cell(round, length);
    Cell lowSum = new Cell(round, length);
    Supplier<long[]> highWork = high.work(online);
    Supplier<long[]> lowWork = low.work(online);
    RequestArguments arguments =
        low.describe(high.describe(new RequestArguments().ids(id).add(droppedBits)));
    schedule.add(
        round,
        2L * length,
        Gadget.LIMB_PRODUCTS.request(arguments, (long) length + Counts.ceilDiv(length, 2)),
        () -> {
          highSum.set(highWork.get());
          lowSum.set(lowWork.get());
          WordSource dealt = online.dealt(id);
          long[] chunk = WordSource.buffer(length);
          for (int at = 0; at < length; at += chunk.length) {
            int count = Math.min(chunk.length, length - at);
            dealt.next(chunk, Counts.ceilDiv(count, 2));
            addEnds(chunk, 1, lowSum.words(), at, count);
            dealt.next(chunk, count);
            Addition.RING.addRun(chunk, 0, highSum.words(), at, 1, count);
          }
        });
    return List.of(online.shared(highSum), online.shared(lowSum));
  }

  /** A word holds one element's ends in their places, and the next one's in its middle. */
  private static void addEnds(long[] packed, long sign, long[] words, int at, int count) {
    for (int i = 0; i < count; i++) {
      words[at + i] += sign * (Long.rotateLeft(packed[i >>> 1], i << 5) & ~MIDDLE);
    }
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    int droppedBits = in.integer(0, END_BITS);
    long[] high = LocalProduct.missingTerm(dealing, in);
    long[] low = LocalProduct.missingTerm(dealing, in);
    long[] chunk = WordSource.buffer(high.length);
    for (int start = 0; start < high.length; start += chunk.length) {
      int at = start;
      int count = Math.min(chunk.length, high.length - at);

      out.share(
          Counts.ceilDiv(count, 2),
          part -> addEnds(part, -1, low, at, count),
          () -> packEnds(low, at, count, chunk));
      for (int i = 0; i < count; i++) {
        chunk[i] = high[at + i] + ((low[at + i] & MIDDLE) >>> droppedBits);
      }
      out.shareSum(chunk, count);
    }
  }

  private static long[] packEnds(long[] words, int at, int count, long[] packed) {
    for (int i = 0; i < count; i += 2) {
      packed[i >>> 1] =
          (words[at + i] & ~MIDDLE)
              | (i + 1 < count ? Long.rotateLeft(words[at + i + 1], Integer.SIZE) & MIDDLE : 0);
    }
    return packed;
  }
}
