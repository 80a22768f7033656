package io.crypten4j.core.internal.mpc.spdz2k;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.BitPlanes;
import io.crypten4j.core.spi.words.layout.PackedBits;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.ring.Counts;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The sign of {@code x - threshold}. With {@code c = x + r - threshold} public, it is the XOR of
 * the top bits of {@code c} and {@code r} and of whether the rest of {@code r} exceeds the rest of
 * {@code c}. For each digit of {@code r} the dealer shares a table of "this digit exceeds v", and
 * {@link CarryLevel}s join the answers. One set of tables serves any number of thresholds.
 *
 * @param width the bits that are compared, the sign's included
 */
record TaggedComparison(int width, int digitBits) {
  /** Up to here, digits of four bits are worth their larger tables, since they save a round. */
  private static final int FEW_ELEMENTS = 1 << 12;

  private int digits() {
    return Counts.ceilDiv(width - 1, digitBits);
  }

  private int entries() {
    return (1 << digitBits) - 1;
  }

  /** For 64 elements: every digit's table, and the top bit of the mask. */
  private int blockWords() {
    return digits() * entries() + 1;
  }

  static List<BitShare> lessThan(TaggedParty party, Share x, int width, long[] thresholds) {
    TaggedComparison comparison = new TaggedComparison(width, x.length() <= FEW_ELEMENTS ? 4 : 3);
    Opening opening = party.opened(x);
    long id = party.freshId();
    int blocks = PackedBits.wordsFor(x.length());
    long dealt = (long) blocks * comparison.blockWords();
    CarryLevel leaves =
        new CarryLevel(comparison.digits(), Math.multiplyExact(blocks, thresholds.length));
    Request request =
        Material.DIGIT_TABLES.request(
            new RequestArguments()
                .add(id, opening.maskId(), x.length(), width, comparison.digitBits),
            DealtBits.chosenWords(dealt));
    Supplier<TaggedBits> work =
        () ->
            comparison.lookUp(
                opening.words().get(),
                thresholds,
                party.dealtBits(id, dealt, comparison.blockWords()),
                party.keys(),
                leaves);
    Slot<TaggedBits> root =
        leaves.join(party, party.step(leaves.memoryWords(), request, work, opening.words()));
    return IntStream.range(0, thresholds.length)
        .mapToObj(
            t ->
                party.bits(
                    x.length(),
                    null,
                    () -> {
                      TaggedBits out = TaggedBits.zeros(blocks);
                      out.add(0, root.get(), t * blocks, blocks);
                      return out;
                    },
                    root))
        .toList();
  }

  private TaggedBits lookUp(
      long[] opened, long[] thresholds, DealtBits dealt, MacKeys keys, CarryLevel leaves) {
    int blocks = PackedBits.wordsFor(opened.length);
    TaggedBits out = TaggedBits.zeros(leaves.words());
    long[] planes = new long[Long.SIZE];
    long[] shifted = new long[Long.SIZE];
    long[] hot = new long[digits() << digitBits];
    for (int block = 0; block < blocks; block++) {
      TaggedBits tables = dealt.nextFrame();
      BitPlanes.slice(opened, Long.SIZE * block, opened.length, 0, planes);
      for (int t = 0; t < thresholds.length; t++) {
        BitPlanes.subtract(planes, thresholds[t], width, shifted);
        oneHot(shifted, hot);
        for (int plane = 0; plane < TaggedBits.PLANES; plane++) {
          long[] table = tables.planes()[plane];
          long[] words = out.planes()[plane];
          int item = t * blocks + block;
          lookUp(hot, table, keys.ones(plane), words, leaves, item);
          // The tree XORs the top digit's answer into its result, so the two top bits ride along.
          words[leaves.greater(digits() - 1) + item] ^=
              table[blockWords() - 1] ^ (shifted[width - 1] & keys.ones(plane));
        }
      }
    }
    return out;
  }

  /** Entry v says "greater than v", so entry v - 1 says "at least v", and their XOR "equal". */
  private void lookUp(
      long[] hot, long[] table, long ones, long[] out, CarryLevel leaves, int item) {
    int entries = entries();
    for (int digit = 0, digits = digits(); digit < digits; digit++) {
      int from = digit << digitBits;
      long greater = 0;
      long atLeast = hot[from] & ones;
      for (int v = 0; v < entries; v++) {
        long entry = table[digit * entries + v];
        greater ^= hot[from + v] & entry;
        atLeast ^= hot[from + v + 1] & entry;
      }
      out[leaves.greater(digit) + item] = greater;
      if (digit > 0) {
        out[leaves.equal(digit) + item] = greater ^ atLeast;
      }
    }
  }

  /** For each digit of 64 sliced words and each of its values, where it has that value. */
  private void oneHot(long[] planes, long[] hot) {
    for (int digit = 0; digit < digits(); digit++) {
      int from = digit << digitBits;
      hot[from] = -1;
      for (int bit = 0; bit < digitBits; bit++) {
        int place = digit * digitBits + bit;
        long set = place < width - 1 ? planes[place] : 0;
        for (int v = from; v < from + (1 << bit); v++) {
          hot[v + (1 << bit)] = hot[v] & set;
          hot[v] &= ~set;
        }
      }
    }
  }

  static void deal(TagDealing dealer, long id, RequestArguments.Reader in) {
    WordSource masks = dealer.mask(in.word());
    int length = in.length();
    new TaggedComparison(in.integer(16, Long.SIZE), in.integer(3, 4))
        .shareTables(dealer.bits(id), masks, length);
  }

  private void shareTables(BitDealer out, WordSource masks, int length) {
    long[] mask = WordSource.buffer(length);
    long[] planes = new long[Long.SIZE];
    long[] hot = new long[digits() << digitBits];
    long[] tables = new long[blockWords()];
    for (int at = 0; at < length; at += mask.length) {
      int count = Math.min(mask.length, length - at);
      masks.next(mask, count);
      for (int from = 0; from < count; from += Long.SIZE) {
        BitPlanes.slice(mask, from, count, 0, planes);
        oneHot(planes, hot);
        for (int digit = 0; digit < digits(); digit++) {
          long above = 0;
          for (int v = entries() - 1; v >= 0; v--) {
            above |= hot[(digit << digitBits) + v + 1];
            tables[digit * entries() + v] = above;
          }
        }
        tables[tables.length - 1] = planes[width - 1];
        out.shareFrame(tables);
      }
    }
  }
}
