package io.crypten4j.core.internal.mpc.dealer;

import java.util.Arrays;

/**
 * The bits of a difference that a comparison reads, as digits of three or four bits under the nodes
 * of a {@link CarryTree}. The sign is the bit above the top digit.
 *
 * @param lowest the first bit of the first digit
 * @param wide how many digits, from the first, have four bits
 */
record ComparedBits(int lowest, int nodes, int wide) {
  static final int MAX_NODES = 4;

  /**
   * The most bits that one, two and three nodes serve. About there, one more takes fewer dealt
   * bits.
   */
  private static final int[] REACH = {16, 31, 41};

  /** At least the bits from {@code ignored} up to a sign at {@code width - 1}. */
  static ComparedBits covering(int ignored, int width) {
    int needed = width - 1 - ignored;
    int nodes = 1 + (int) Arrays.stream(REACH).filter(reach -> needed > reach).count();
    int bits = Math.max(needed, 12 * nodes);
    // Spare bits go below, where they make the answer more exact.
    return new ComparedBits(Math.max(0, width - 1 - bits), nodes, bits - 12 * nodes);
  }

  int digits() {
    return 4 * nodes;
  }

  int sign() {
    return lowest + 3 * digits() + wide;
  }

  /** Each digit has an entry for all its values but the last, and the sign has one. */
  int tableWords() {
    return 7 * digits() + 8 * wide + 1;
  }
}
