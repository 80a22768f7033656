package io.crypten4j.core.internal.protocol;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.ring.Loops;
import org.jspecify.annotations.Nullable;

/** Bits that the parties' shares XOR to, 64 to a word. Those past the length mean nothing. */
public final class Bits {
  private final int length;
  private final Cell share;
  private final @Nullable Bits negationOf;
  private @Nullable Masked masked;

  public Bits(int length, Cell share) {
    this(length, share, null);
  }

  Bits(int length, Cell share, @Nullable Bits negationOf) {
    this.length = length;
    this.share = share;
    this.negationOf = negationOf;
  }

  /** Whole words, as in a binary tensor, which may hold more bits than an int counts. */
  public static Bits ofWords(Cell share) {
    return new Bits((int) Math.min(Integer.MAX_VALUE, (long) Long.SIZE * share.length()), share);
  }

  public static int wordsFor(int bits) {
    return (int) ((bits + 63L) >>> 6);
  }

  /** Writes -1 for each set bit and 0 for each clear one, starting from a multiple of 64. */
  public static void unpack(long[] packed, int firstBit, long[] into, int count) {
    Loops.BEST.unpack(packed, firstBit >>> 6, into, 0, count);
  }

  /** Packs the lowest bit of each word. */
  public static long[] pack(long[] words) {
    long[] packed = new long[wordsFor(words.length)];
    for (int i = 0; i < words.length; i++) {
      packed[i >>> 6] |= (words[i] & 1) << i;
    }
    return packed;
  }

  public int length() {
    return length;
  }

  public Cell share() {
    return share;
  }

  /** The bits that these negate, whose opening serves both. */
  public @Nullable Bits negationOf() {
    return negationOf;
  }

  public @Nullable Masked masked() {
    return masked;
  }

  public void remember(Masked masked) {
    this.masked = masked;
  }
}
