package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.additive.XorShare;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.PackedBits;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Joins up to 16 digits' "greater" and "equal" bits, four to a node and one round to a level. Over
 * GF(2), a node is {@code G = g3 + e3 g2 + e3 e2 g1 + e3 e2 e1 g0} and {@code E = e3 e2 e1 e0}. All
 * inputs but {@code g3} are opened under masks, which makes both linear in products of those masks.
 * The lowest node of a level needs no {@code E}.
 */
final class CarryTree {
  /** A node opens e1, e2, e3, g0, g1, g2 and, unless it is the lowest, e0. */
  private static final int OPENED = 7;

  /** The dealer shares 4 products of the masks of e1 to e3, 7 coefficients for G and 7 for E. */
  private static final int DEALT = 18;

  private static final int DEALT_FOR_E = 7;
  private static final int ITEMS_PER_CHUNK = 64;

  private CarryTree() {}

  /** The inputs of one level. An item is one word of 64 comparisons. */
  static final class Level {
    private final int items;
    private final int nodes;
    private final Cell inputs;
    private final Cell tops;

    Level(long round, int items, int nodes) {
      this.items = items;
      this.nodes = nodes;
      this.inputs = new Cell(round, Math.multiplyExact(items, openedWords(nodes)));
      this.tops = new Cell(round, items * nodes);
    }

    long words() {
      return (long) inputs.length() + tops.length();
    }

    void allocate() {
      inputs.set(new long[inputs.length()]);
      tops.set(new long[tops.length()]);
    }

    void put(int item, long[] greater, long[] equal) {
      long[] words = inputs.words();
      long[] top = tops.words();
      for (int node = 0, at = item * openedWords(nodes); node < nodes; node++) {
        int low = 4 * node;
        words[at++] = equal[low + 1];
        words[at++] = equal[low + 2];
        words[at++] = equal[low + 3];
        words[at++] = greater[low];
        words[at++] = greater[low + 1];
        words[at++] = greater[low + 2];
        if (node > 0) {
          words[at++] = equal[low];
        }
        top[item * nodes + node] = greater[low + 3];
      }
    }
  }

  /** Takes each item's results: one pair of words for each node. */
  @FunctionalInterface
  private interface Sink {
    void put(int item, long[] greater, long[] equal);
  }

  /**
   * One vector of bits for each threshold, from leaves whose items go by block and then threshold.
   */
  static List<XorShare> join(OnlinePhase online, Level leaves, int length, int thresholds) {
    Level root = leaves;
    if (leaves.nodes > 1) {
      Masked masked = online.open(leaves.inputs, Addition.XOR);
      root = new Level(masked.opened().round(), leaves.items, 1);
      plan(online, leaves, masked, root.words(), root::allocate, root::put);
    }
    Masked masked = online.open(root.inputs, Addition.XOR);
    Cell[] results = new Cell[thresholds];
    Arrays.setAll(results, t -> new Cell(masked.opened().round(), PackedBits.wordsFor(length)));
    plan(
        online,
        root,
        masked,
        root.items,
        () -> Arrays.stream(results).forEach(cell -> cell.set(new long[cell.length()])),
        (item, greater, equal) ->
            results[item % thresholds].words()[item / thresholds] = greater[0]);
    List<XorShare> bits = new ArrayList<>();
    for (Cell result : results) {
      bits.add(new XorShare(length, result));
    }
    return bits;
  }

  private static void plan(
      OnlinePhase online, Level level, Masked masked, long words, Runnable allocate, Sink sink) {
    long id = online.schedule().freshId();
    RequestArguments arguments =
        new RequestArguments().ids(id, masked.streamId()).add(level.items, level.nodes);
    Request request = Gadget.NODES.request(arguments, (long) level.items * dealtWords(level.nodes));
    online
        .schedule()
        .add(
            masked.opened().round(),
            words,
            request,
            () -> {
              allocate.run();
              evaluate(
                  level,
                  masked.opened().words(),
                  online.mask(masked.mask()),
                  online.dealt(id),
                  online.firstOnly(),
                  sink);
            });
  }

  private static int openedWords(int nodes) {
    return OPENED * nodes - 1;
  }

  private static int dealtWords(int nodes) {
    return DEALT * nodes - DEALT_FOR_E;
  }

  private static void evaluate(
      Level level, long[] opened, WordSource masks, WordSource dealt, long ones, Sink sink) {
    int nodes = level.nodes;
    long[] tops = level.tops.words();
    long[] mask = new long[Math.min(level.items, ITEMS_PER_CHUNK) * openedWords(nodes)];
    long[] shares = new long[Math.min(level.items, ITEMS_PER_CHUNK) * dealtWords(nodes)];
    // Where there are fewer than four nodes, the next level's upper inputs say "equal".
    long[] greater = new long[4];
    long[] equal = {ones, ones, ones, ones};
    for (int first = 0; first < level.items; first += ITEMS_PER_CHUNK) {
      int count = Math.min(ITEMS_PER_CHUNK, level.items - first);
      masks.next(mask, count * openedWords(nodes));
      dealt.next(shares, count * dealtWords(nodes));
      int base = first * openedWords(nodes);
      for (int item = first, at = 0, from = 0; item < first + count; item++) {
        for (int node = 0; node < nodes; node++) {
          evaluateNode(opened, base + at, mask, at, shares, from, ones, node, greater, equal);
          greater[node] ^= tops[item * nodes + node];
          at += node == 0 ? OPENED - 1 : OPENED;
          from += node == 0 ? DEALT - DEALT_FOR_E : DEALT;
        }
        sink.put(item, greater, equal);
      }
    }
  }

  private static void evaluateNode(
      long[] opened,
      int o,
      long[] mask,
      int m,
      long[] dealt,
      int d,
      long ones,
      int node,
      long[] greater,
      long[] equal) {
    long e1 = opened[o];
    long e2 = opened[o + 1];
    long e3 = opened[o + 2];
    long a3 = mask[m + 2];
    // Shares of e3, e3 e2 and e3 e2 e1.
    long one = (e3 & ones) ^ a3;
    long upper = (e3 & mask[m + 1]) ^ dealt[d];
    long two = (e2 & one) ^ upper;
    long three =
        (e1 & two) ^ (e2 & ((e3 & mask[m]) ^ dealt[d + 1])) ^ (e3 & dealt[d + 2]) ^ dealt[d + 3];
    greater[node] =
        (one & opened[o + 5])
            ^ (two & opened[o + 4])
            ^ (three & opened[o + 3])
            ^ polynomial(e1, e2, e3, dealt, d + 4, mask[m + 3]);
    if (node > 0) {
      equal[node] = (three & opened[o + 6]) ^ polynomial(e1, e2, e3, dealt, d + 11, mask[m + 6]);
    }
  }

  /**
   * The sum of each product of e1, e2 and e3 times its coefficient, whose index has a bit for each.
   */
  private static long polynomial(long e1, long e2, long e3, long[] c, int at, long last) {
    long without = c[at] ^ (e1 & c[at + 1]) ^ (e2 & (c[at + 2] ^ (e1 & c[at + 3])));
    long with = c[at + 4] ^ (e1 & c[at + 5]) ^ (e2 & (c[at + 6] ^ (e1 & last)));
    return without ^ (e3 & with);
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource masks = dealing.bitMask(in.word());
    int items = in.length();
    int nodes = in.integer(1, 4);
    long[] mask = new long[Math.min(items, ITEMS_PER_CHUNK) * openedWords(nodes)];
    long[] values = new long[Math.min(items, ITEMS_PER_CHUNK) * dealtWords(nodes)];
    for (int first = 0; first < items; first += ITEMS_PER_CHUNK) {
      int count = Math.min(ITEMS_PER_CHUNK, items - first);
      masks.next(mask, count * openedWords(nodes));
      int to = 0;
      for (int item = 0, at = 0; item < count; item++) {
        for (int node = 0; node < nodes; node++) {
          dealNode(mask, at, values, to, node > 0);
          at += node == 0 ? OPENED - 1 : OPENED;
          to += node == 0 ? DEALT - DEALT_FOR_E : DEALT;
        }
      }
      out.shareXor(values, to);
    }
  }

  private static void dealNode(long[] mask, int m, long[] values, int to, boolean withEqual) {
    long a1 = mask[m];
    long a2 = mask[m + 1];
    long a3 = mask[m + 2];
    values[to] = a3 & a2;
    values[to + 1] = a3 & a1;
    values[to + 2] = a2 & a1;
    values[to + 3] = a3 & a2 & a1;
    coefficients(a1, a2, a3, mask[m + 3], mask[m + 4], mask[m + 5], values, to + 4);
    if (withEqual) {
      coefficients(a1, a2, a3, mask[m + 6], 0, 0, values, to + 11);
    }
  }

  /** Expands {@code (e3 + a3) (b2 + (e2 + a2) (b1 + (e1 + a1) b0))} in the public e1, e2 and e3. */
  private static void coefficients(
      long a1, long a2, long a3, long b0, long b1, long b2, long[] c, int at) {
    long ofE2 = b1 ^ (a1 & b0);
    long ofE1 = a2 & b0;
    long constant = b2 ^ (a2 & ofE2);
    c[at] = a3 & constant;
    c[at + 1] = a3 & ofE1;
    c[at + 2] = a3 & ofE2;
    c[at + 3] = a3 & b0;
    c[at + 4] = constant;
    c[at + 5] = ofE1;
    c[at + 6] = ofE2;
  }
}
