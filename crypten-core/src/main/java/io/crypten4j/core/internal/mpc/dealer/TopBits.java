package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.additive.PairRounder;
import io.crypten4j.core.internal.mpc.additive.XorShare;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.PackedBits;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * The test for a word that is too large to truncate. In range, the top bit of {@code x + 2^62} is
 * clear, so its top three bits are 0 to 3, and an estimate that may be one too high is 0 to 4. The
 * parties learn that estimate plus a mask, modulo 8, and look it up in the dealer's table of "less
 * the mask, it is above 4". Three planes hold 64 such numbers.
 */
final class TopBits {
  static final int PLANES = 3;

  /** Three of the eight entries are set, so the last follows from the others and is not dealt. */
  private static final int ENTRIES = 7;

  private static final int BLOCKS_PER_CHUNK = WordSource.CHUNK / ENTRIES;
  private static final long LOW_BIT_OF_EACH_NIBBLE = 0x1111111111111111L;

  private TopBits() {}

  /** Two parties do not open x. Each sends its share's top bits plus a mask of its own. */
  static XorShare ofPair(OnlinePhase online, Cell planes, int length) {
    Schedule schedule = online.schedule();
    int words = planes.length();
    long maskId = schedule.freshId();
    Cell sent =
        schedule.compute(
            words,
            () -> {
              long[] masked = online.prg().stream(maskId).take(words);
              add(masked, planes.words(), 0);
              return masked;
            },
            planes);
    // What is sent is masked already, and either party can take its own part out of the XOR.
    Cell both =
        schedule.open(sent, () -> (into, count) -> Arrays.fill(into, 0, count, 0), Addition.XOR);
    long id = schedule.freshId();
    Supplier<long[]> estimates =
        () -> {
          long[] sum = both.words().clone();
          Addition.XOR.addRun(sent.words(), 0, sum, 0, 1, words);
          // The lower bits of the two shares may carry.
          add(sum, sent.words(), -1);
          return sum;
        };
    RequestArguments arguments = new RequestArguments().ids(id, maskId).add(length);
    return lookUp(online, length, id, Gadget.TOP_BITS_OF_PAIR, arguments, estimates, both);
  }

  /** From the opening that a truncation of x needs anyway. */
  static XorShare ofOpened(OnlinePhase online, AdditiveShare x) {
    Masked masked = online.masked(x);
    Cell opened = masked.opened();
    long id = online.schedule().freshId();
    RequestArguments arguments = new RequestArguments().ids(id).add(masked.mask()).add(x.length());
    Supplier<long[]> estimates =
        () ->
            planes(
                Layout.dense(Shape.of(x.length())).reader(opened.words()),
                x.length(),
                PairRounder.OFFSET);
    return lookUp(online, x.length(), id, Gadget.TOP_BITS_OF_OPENED, arguments, estimates, opened);
  }

  private static XorShare lookUp(
      OnlinePhase online,
      int length,
      long id,
      Gadget gadget,
      RequestArguments arguments,
      Supplier<long[]> estimates,
      Cell after) {
    int blocks = PackedBits.wordsFor(length);
    Supplier<long[]> work =
        () -> {
          long[] planes = estimates.get();
          WordSource dealt = online.dealt(id);
          long[] tables = new long[ENTRIES * Math.min(blocks, BLOCKS_PER_CHUNK)];
          long[] out = new long[blocks];
          for (int block = 0; block < blocks; block++) {
            int at = block % BLOCKS_PER_CHUNK * ENTRIES;
            if (at == 0) {
              dealt.next(tables, ENTRIES * Math.min(BLOCKS_PER_CHUNK, blocks - block));
            }
            long last = equalTo(planes, block, ENTRIES);
            out[block] = last & online.firstOnly();
            for (int entry = 0; entry < ENTRIES; entry++) {
              out[block] ^= tables[at + entry] & (equalTo(planes, block, entry) | last);
            }
          }
          return out;
        };
    Request request = gadget.request(arguments, (long) ENTRIES * blocks);
    return new XorShare(length, online.schedule().compute(blocks, request, work, after));
  }

  static void dealForPair(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    long maskId = in.word();
    long[] masks = new long[PLANES * PackedBits.wordsFor(in.length())];
    dealing.prgs().forEach(prg -> add(masks, prg.stream(maskId).take(masks.length), 0));
    shareTables(out, masks);
  }

  static void dealForOpened(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    shareTables(out, planes(dealing.mask(in.mask()), in.length(), 0));
  }

  private static void shareTables(Dealing.Output out, long[] masks) {
    int blocks = masks.length / PLANES;
    long[] tables = new long[ENTRIES * Math.min(blocks, BLOCKS_PER_CHUNK)];
    for (int first = 0; first < blocks; first += BLOCKS_PER_CHUNK) {
      int count = Math.min(BLOCKS_PER_CHUNK, blocks - first);
      for (int block = 0; block < count; block++) {
        for (int entry = 0; entry < ENTRIES; entry++) {
          tables[ENTRIES * block + entry] =
              equalTo(masks, first + block, entry - 5)
                  | equalTo(masks, first + block, entry - 6)
                  | equalTo(masks, first + block, entry - 7);
        }
      }
      out.shareXor(tables, ENTRIES * count);
    }
  }

  /** Where a block's numbers equal this one, modulo 8. */
  private static long equalTo(long[] planes, int block, int number) {
    int at = PLANES * block;
    return (planes[at] ^ ((number & 1) - 1L))
        & (planes[at + 1] ^ ((number >> 1 & 1) - 1L))
        & (planes[at + 2] ^ ((number >> 2 & 1) - 1L));
  }

  /** Adds modulo 8, and one more if the carry is all ones. */
  private static void add(long[] sum, long[] term, long firstCarry) {
    for (int at = 0; at < sum.length; at += PLANES) {
      long carry = firstCarry;
      for (int plane = at; plane < at + PLANES; plane++) {
        long differ = sum[plane] ^ term[plane];
        long next = (sum[plane] & term[plane]) | (differ & carry);
        sum[plane] = differ ^ carry;
        carry = next;
      }
    }
  }

  /** The top three bits of each word plus the offset. */
  private static long[] planes(WordSource source, int length, long offset) {
    long[] planes = new long[PLANES * PackedBits.wordsFor(length)];
    long[] words = WordSource.buffer(length);
    for (int at = 0; at < length; at += words.length) {
      int count = Math.min(words.length, length - at);
      source.next(words, count);
      gather(words, 0, count, offset, planes, at >>> 6);
    }
    return planes;
  }

  /** Writes the planes of a run of words plus the offset, from a block on. */
  static void gather(long[] words, int from, int to, long offset, long[] planes, int firstBlock) {
    for (int start = from, at = PLANES * firstBlock; start < to; start += Long.SIZE, at += PLANES) {
      if (to - start >= Long.SIZE) {
        gatherBlock(words, start, offset, planes, at);
      } else {
        gatherBlock(
            Arrays.copyOf(Arrays.copyOfRange(words, start, to), Long.SIZE), 0, offset, planes, at);
      }
    }
  }

  /** Four words gather the top nibbles of every fourth element, whose bits then interleave. */
  private static void gatherBlock(long[] words, int from, long offset, long[] planes, int at) {
    long top = 0xFL << -4;
    long n0 = 0;
    long n1 = 0;
    long n2 = 0;
    long n3 = 0;
    for (int i = from; i < from + Long.SIZE; i += 4) {
      n0 = n0 >>> 4 | ((words[i] + offset) & top);
      n1 = n1 >>> 4 | ((words[i + 1] + offset) & top);
      n2 = n2 >>> 4 | ((words[i + 2] + offset) & top);
      n3 = n3 >>> 4 | ((words[i + 3] + offset) & top);
    }
    for (int bit = 1; bit <= PLANES; bit++) {
      planes[at + bit - 1] =
          (n0 >>> bit & LOW_BIT_OF_EACH_NIBBLE)
              | (n1 >>> bit & LOW_BIT_OF_EACH_NIBBLE) << 1
              | (n2 >>> bit & LOW_BIT_OF_EACH_NIBBLE) << 2
              | (n3 >>> bit & LOW_BIT_OF_EACH_NIBBLE) << 3;
    }
  }
}
