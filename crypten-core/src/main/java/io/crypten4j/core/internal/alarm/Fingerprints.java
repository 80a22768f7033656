package io.crypten4j.core.internal.alarm;

import io.crypten4j.core.internal.layout.WordSource;
import io.crypten4j.core.internal.protocol.Bits;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Random linear maps in GF(2^64), which each party applies to its own XOR shares. They keep zero at
 * zero, and turn anything else into zero only by a chance of about 2^-64 for each word.
 */
final class Fingerprints {
  /** The low terms of x^64 + x^4 + x^3 + x + 1. */
  private static final long MODULUS = 0x1B;

  private final WordSource coins;
  private final long[] pool = new long[64];
  private int left;

  /** The products of one random key and each byte of a word. */
  private long @Nullable [] timesKey;

  /** All parties that hold shares must have the same coins. */
  Fingerprints(WordSource coins) {
    this.coins = coins;
  }

  /** Each cause has a fresh factor, so that one that is met twice does not cancel. */
  long of(Alarm alarm, List<Alarm> causes) {
    long sum = 0;
    for (int word = 0; word < Bits.wordsFor(alarm.length); word++) {
      sum = timesKey(sum) ^ alarm.word(word);
    }
    for (Alarm cause : causes) {
      sum ^= multiply(cause.fingerprint, coin());
    }
    return sum;
  }

  private long coin() {
    if (left == 0) {
      coins.next(pool, pool.length);
      left = pool.length;
    }
    return pool[--left] | 1;
  }

  private long timesKey(long word) {
    if (timesKey == null) {
      long key = coin();
      timesKey = new long[Long.BYTES << Byte.SIZE];
      Arrays.setAll(timesKey, i -> multiply((i & 0xFFL) << (i >> Byte.SIZE << 3), key));
    }
    long product = 0;
    for (int at = 0; at < Long.BYTES; at++) {
      product ^= timesKey[at << Byte.SIZE | (int) (word >>> (Byte.SIZE * at) & 0xFF)];
    }
    return product;
  }

  private static long multiply(long a, long b) {
    long product = 0;
    for (int bit = Long.SIZE - 1; bit >= 0; bit--) {
      product = (product << 1) ^ (product >> 63 & MODULUS) ^ (-(b >>> bit & 1) & a);
    }
    return product;
  }
}
