package io.crypten4j.core.spi.words.layout;

import java.util.Arrays;

/**
 * Turns 64 words into 64 planes: bit {@code e} of plane {@code b} is bit {@code b} of word {@code
 * e}.
 */
public final class BitPlanes {
  private BitPlanes() {}

  /**
   * Slices the words from {@code from} plus an offset, and takes those at {@code end} and beyond as
   * zero.
   */
  public static void slice(long[] words, int from, int end, long offset, long[] planes) {
    int count = Math.min(64, end - from);
    System.arraycopy(words, from, planes, 0, count);
    for (int i = 0; offset != 0 && i < count; i++) {
      planes[i] += offset;
    }
    Arrays.fill(planes, count, 64, 0);
    for (int low = 0; low < 8; low++) {
      exchange(planes, low, 8, 8, 0x00000000FFFFFFFFL, 0x0000FFFF0000FFFFL, 0x00FF00FF00FF00FFL);
    }
    for (int high = 0; high < 64; high += 8) {
      exchange(planes, high, 1, 1, 0x0F0F0F0F0F0F0F0FL, 0x3333333333333333L, 0x5555555555555555L);
    }
  }

  /** Three of the transposition's six stages, on eight rows that stay in registers. */
  private static void exchange(
      long[] rows, int at, int stride, int shift, long four, long two, long one) {
    long r0 = rows[at];
    long r1 = rows[at + stride];
    long r2 = rows[at + 2 * stride];
    long r3 = rows[at + 3 * stride];
    long r4 = rows[at + 4 * stride];
    long r5 = rows[at + 5 * stride];
    long r6 = rows[at + 6 * stride];
    long r7 = rows[at + 7 * stride];
    long t = (r0 >>> (4 * shift) ^ r4) & four;
    r0 ^= t << (4 * shift);
    r4 ^= t;
    t = (r1 >>> (4 * shift) ^ r5) & four;
    r1 ^= t << (4 * shift);
    r5 ^= t;
    t = (r2 >>> (4 * shift) ^ r6) & four;
    r2 ^= t << (4 * shift);
    r6 ^= t;
    t = (r3 >>> (4 * shift) ^ r7) & four;
    r3 ^= t << (4 * shift);
    r7 ^= t;
    lastTwo(rows, at, stride, shift, two, one, r0, r1, r2, r3);
    lastTwo(rows, at + 4 * stride, stride, shift, two, one, r4, r5, r6, r7);
  }

  private static void lastTwo(
      long[] rows,
      int at,
      int stride,
      int shift,
      long two,
      long one,
      long r0,
      long r1,
      long r2,
      long r3) {
    long s = (r0 >>> (2 * shift) ^ r2) & two;
    long t = (r1 >>> (2 * shift) ^ r3) & two;
    lastOne(rows, at, stride, shift, one, r0 ^ s << (2 * shift), r1 ^ t << (2 * shift));
    lastOne(rows, at + 2 * stride, stride, shift, one, r2 ^ s, r3 ^ t);
  }

  private static void lastOne(
      long[] rows, int at, int stride, int shift, long one, long r0, long r1) {
    long t = (r0 >>> shift ^ r1) & one;
    rows[at] = r0 ^ t << shift;
    rows[at + stride] = r1 ^ t;
  }

  /** Subtracts one constant from all 64 sliced words, in their low {@code width} bits. */
  public static void subtract(long[] planes, long constant, int width, long[] difference) {
    long borrow = 0;
    for (int bit = 0; bit < width; bit++) {
      long subtracted = -(constant >>> bit & 1);
      difference[bit] = planes[bit] ^ subtracted ^ borrow;
      borrow = (~planes[bit] & (subtracted | borrow)) | (subtracted & borrow);
    }
  }
}
