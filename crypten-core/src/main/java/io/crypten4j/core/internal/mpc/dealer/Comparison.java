package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.additive.XorShare;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.BitPlanes;
import io.crypten4j.core.spi.words.layout.PackedBits;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.List;

/**
 * The sign of {@code x - threshold}, 64 elements to a word. With {@code c = x + r - threshold}
 * public, the sign is the XOR of the sign bits of {@code c} and {@code r} and of whether the rest
 * of {@code r} exceeds the rest of {@code c}. For each digit of {@code r} the dealer shares a table
 * of "this digit exceeds v". Parties look up the digits of {@code c}, and a {@link CarryTree} joins
 * the answers. One opening and one set of tables serve any number of thresholds.
 */
final class Comparison {
  private static final int BLOCKS_PER_CHUNK = 16;

  private Comparison() {}

  static List<XorShare> lessThan(
      OnlinePhase online, AdditiveShare x, ComparedBits bits, long[] thresholds) {
    Masked masked = online.masked(x);
    long id = online.schedule().freshId();
    int blocks = PackedBits.wordsFor(x.length());
    RequestArguments arguments =
        new RequestArguments()
            .ids(id)
            .add(masked.mask())
            .add(x.length(), bits.lowest(), bits.nodes(), bits.wide());
    Request request = Gadget.LEAVES.request(arguments, (long) blocks * bits.tableWords());
    long round = online.schedule().after(masked.opened());
    CarryTree.Level leaves =
        new CarryTree.Level(round, Math.multiplyExact(blocks, thresholds.length), bits.nodes());
    Cell opened = masked.opened();
    online
        .schedule()
        .add(
            round,
            leaves.words(),
            request,
            () ->
                new Lookup(bits, online.firstOnly())
                    .all(opened.words(), thresholds, online.dealt(id), leaves));
    return CarryTree.join(online, leaves, x.length(), thresholds.length);
  }

  /**
   * A party's side. Entry v says "greater than v", so entry v - 1 says "at least v", and their XOR
   * "equal".
   */
  private static final class Lookup {
    private final ComparedBits bits;
    private final long ones;
    private final long[] planes = new long[Long.SIZE];
    private final long[] shifted = new long[Long.SIZE];
    private final long[] greater = new long[4 * ComparedBits.MAX_NODES];
    private final long[] equal = new long[4 * ComparedBits.MAX_NODES];

    Lookup(ComparedBits bits, long ones) {
      this.bits = bits;
      this.ones = ones;
    }

    void all(long[] opened, long[] thresholds, WordSource dealt, CarryTree.Level leaves) {
      int blocks = PackedBits.wordsFor(opened.length);
      long[] tables = new long[Math.min(blocks, BLOCKS_PER_CHUNK) * bits.tableWords()];
      leaves.allocate();
      for (int first = 0; first < blocks; first += BLOCKS_PER_CHUNK) {
        int count = Math.min(BLOCKS_PER_CHUNK, blocks - first);
        dealt.next(tables, count * bits.tableWords());
        for (int block = 0; block < count; block++) {
          block(opened, first + block, thresholds, tables, block * bits.tableWords(), leaves);
        }
      }
    }

    private void block(
        long[] opened,
        int block,
        long[] thresholds,
        long[] tables,
        int at,
        CarryTree.Level leaves) {
      BitPlanes.slice(opened, Long.SIZE * block, opened.length, -thresholds[0], planes);
      for (int t = 0; t < thresholds.length; t++) {
        if (t > 0) {
          BitPlanes.subtract(planes, thresholds[t] - thresholds[0], bits.sign() + 1, shifted);
        }
        digits(t > 0 ? shifted : planes, tables, at);
        leaves.put(block * thresholds.length + t, greater, equal);
      }
    }

    private void digits(long[] c, long[] tables, int start) {
      int bit = bits.lowest();
      int at = start;
      for (int digit = 0; digit < bits.wide(); digit++, bit += 4, at += 15) {
        fourBits(digit, c, bit, tables, at);
      }
      for (int digit = bits.wide(); digit < bits.digits(); digit++, bit += 3, at += 7) {
        threeBits(digit, c, bit, tables, at);
      }
      // The tree XORs the top digit's answer into its result, so the two signs can ride along.
      greater[bits.digits() - 1] ^= tables[at] ^ (c[bit] & ones);
    }

    private void fourBits(int digit, long[] c, int bit, long[] t, int at) {
      long b2 = c[bit + 2];
      long b3 = c[bit + 3];
      among(
          digit,
          c[bit + 1],
          c[bit],
          choose(b3, b2, ones, t[at + 3], t[at + 7], t[at + 11]),
          choose(b3, b2, t[at], t[at + 4], t[at + 8], t[at + 12]),
          choose(b3, b2, t[at + 1], t[at + 5], t[at + 9], t[at + 13]),
          choose(b3, b2, t[at + 2], t[at + 6], t[at + 10], t[at + 14]),
          choose(b3, b2, t[at + 3], t[at + 7], t[at + 11], 0));
    }

    private void threeBits(int digit, long[] c, int bit, long[] t, int at) {
      long b2 = c[bit + 2];
      among(
          digit,
          c[bit + 1],
          c[bit],
          choose(b2, ones, t[at + 3]),
          choose(b2, t[at], t[at + 4]),
          choose(b2, t[at + 1], t[at + 5]),
          choose(b2, t[at + 2], t[at + 6]),
          t[at + 3] & ~b2);
    }

    /** Choosing by the high bits leaves five neighbouring entries for both answers. */
    private void among(int digit, long b1, long b0, long e0, long e1, long e2, long e3, long e4) {
      long below = choose(b1, e0, e2);
      long middle = choose(b1, e1, e3);
      long above = choose(b1, e2, e4);
      greater[digit] = choose(b0, middle, above);
      equal[digit] = middle ^ choose(b0, below, above);
    }
  }

  private static long choose(long bit, long ifClear, long ifSet) {
    return ifClear ^ (bit & (ifClear ^ ifSet));
  }

  private static long choose(long high, long low, long v0, long v1, long v2, long v3) {
    return choose(high, choose(low, v0, v1), choose(low, v2, v3));
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource masks = dealing.mask(in.mask());
    int length = in.length();
    int lowest = in.integer(0, Long.SIZE);
    int nodes = in.integer(1, ComparedBits.MAX_NODES);
    ComparedBits bits =
        new ComparedBits(
            lowest, nodes, in.integer(0, Math.min(4 * nodes, 63 - lowest - 12 * nodes)));
    long[] mask = new long[Math.min(length, Long.SIZE * BLOCKS_PER_CHUNK)];
    long[] tables = new long[PackedBits.wordsFor(mask.length) * bits.tableWords()];
    long[] planes = new long[Long.SIZE];
    for (int at = 0; at < length; at += mask.length) {
      int count = Math.min(mask.length, length - at);
      masks.next(mask, count);
      int filled = 0;
      for (int from = 0; from < count; from += Long.SIZE) {
        BitPlanes.slice(mask, from, count, 0, planes);
        fillTables(planes, bits, tables, filled);
        filled += bits.tableWords();
      }
      out.shareXor(tables, filled);
    }
  }

  private static void fillTables(long[] r, ComparedBits bits, long[] tables, int start) {
    int bit = bits.lowest();
    int at = start;
    for (int digit = 0; digit < bits.wide(); digit++, bit += 4, at += 15) {
      fillEighth(tables, at, r, bit, -1, r[bit + 3]);
      tables[at + 7] = r[bit + 3];
      fillEighth(tables, at + 8, r, bit, r[bit + 3], 0);
    }
    for (int digit = bits.wide(); digit < bits.digits(); digit++, bit += 3, at += 7) {
      fillEighth(tables, at, r, bit, -1, 0);
    }
    tables[at] = r[bit];
  }

  /** Seven entries with the same fourth bit, given where the digit's is at least and above that. */
  private static void fillEighth(
      long[] tables, int at, long[] r, int bit, long atLeast, long above) {
    long b2 = r[bit + 2] & atLeast;
    long b1 = r[bit + 1] & atLeast;
    long either = b1 | (r[bit] & atLeast);
    long both = b1 & r[bit];
    long upper = above | b2;
    tables[at] = upper | either;
    tables[at + 1] = upper | b1;
    tables[at + 2] = upper | both;
    tables[at + 3] = upper;
    tables[at + 4] = above | (b2 & either);
    tables[at + 5] = above | (b2 & b1);
    tables[at + 6] = above | (b2 & both);
  }
}
