package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.PairRounder;
import io.crypten4j.core.spi.words.layout.PackedBits;
import io.crypten4j.core.spi.words.layout.WordSource;

/**
 * One of two parties' share plus a fresh sharing of zero, for a step whose outcome depends on how
 * the value is split. The dealer may know a share as a function of a secret: that of a product with
 * the other party's weights is made of those and its own randomness alone. The first party also
 * adds {@link PairRounder#OFFSET}.
 *
 * @param words for one step, which may overwrite them
 * @param planes the top three bits of each, as {@link TopBits} takes them
 */
record Resharing(Cell words, Cell planes, Cell topBit) {
  static Resharing of(OnlinePhase online, AdditiveShare x) {
    Schedule schedule = online.schedule();
    Cell share = x.share();
    long round = schedule.after(share);
    int blocks = PackedBits.wordsFor(x.length());
    Resharing fresh =
        new Resharing(
            new Cell(round, x.length()),
            new Cell(round, TopBits.PLANES * blocks),
            new Cell(round, blocks));
    long id = schedule.freshId();
    schedule.add(
        round, blocks, null, () -> fresh.fill(online, share.words(), online.common().stream(id)));
    return fresh;
  }

  private void fill(OnlinePhase online, long[] share, WordSource zero) {
    long first = online.firstOnly();
    // A simulation's one share is the whole value.
    boolean split = online.schedule().peers().holders() > 1;
    long[] fresh = new long[share.length];
    long[] tops = new long[planes.length()];
    long[] chunk = WordSource.buffer(share.length);
    for (int at = 0; at < share.length; at += chunk.length) {
      int count = Math.min(chunk.length, share.length - at);
      if (split) {
        zero.next(chunk, count);
      }
      add(share, chunk, first, fresh, at, count);
      TopBits.gather(fresh, at, at + count, 0, tops, at >>> 6);
    }
    long[] top = new long[topBit.length()];
    for (int block = 0; block < top.length; block++) {
      top[block] = tops[TopBits.PLANES * (block + 1) - 1];
    }
    words.set(fresh);
    planes.set(tops);
    topBit.set(top);
  }

  private static void add(long[] share, long[] zero, long first, long[] into, int at, int count) {
    long offset = (first & PairRounder.OFFSET) - first;
    for (int i = 0; i < count; i++) {
      into[at + i] = share[at + i] + (zero[i] ^ first) + offset;
    }
  }
}
