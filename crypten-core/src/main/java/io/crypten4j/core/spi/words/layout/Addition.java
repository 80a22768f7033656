package io.crypten4j.core.spi.words.layout;

/** How two words add up. Plain reals are stored as the bits of doubles, so all data moves alike. */
public enum Addition {
  RING,
  REAL,
  XOR;

  public long add(long a, long b) {
    if (this == RING) {
      return a + b;
    }
    return this == XOR
        ? a ^ b
        : Double.doubleToRawLongBits(Double.longBitsToDouble(a) + Double.longBitsToDouble(b));
  }

  /** Adds {@code count} consecutive values to every {@code stride}-th word of the target. */
  public void addRun(long[] values, int from, long[] target, int at, int stride, int count) {
    if (this == RING && stride == 1) {
      add(values, from, target, at, count);
    } else if (this == XOR && stride == 1) {
      xor(values, from, target, at, count);
    } else if (stride == 0) {
      long sum = target[at];
      for (int i = 0; i < count; i++) {
        sum = add(sum, values[from + i]);
      }
      target[at] = sum;
    } else {
      for (int i = 0; i < count; i++) {
        target[at + i * stride] = add(target[at + i * stride], values[from + i]);
      }
    }
  }

  /** Adds a stream to the words, or in the ring subtracts it if the sign is -1. */
  public void mix(long[] words, WordSource stream, long sign) {
    long[] chunk = WordSource.buffer(words.length);
    for (int at = 0; at < words.length; at += chunk.length) {
      int count = Math.min(chunk.length, words.length - at);
      stream.next(chunk, count);
      if (sign < 0) {
        subtract(chunk, words, at, count);
      } else {
        addRun(chunk, 0, words, at, 1, count);
      }
    }
  }

  private static void add(long[] values, int from, long[] target, int at, int count) {
    for (int i = 0; i < count; i++) {
      target[at + i] += values[from + i];
    }
  }

  private static void xor(long[] values, int from, long[] target, int at, int count) {
    for (int i = 0; i < count; i++) {
      target[at + i] ^= values[from + i];
    }
  }

  private static void subtract(long[] values, long[] target, int at, int count) {
    for (int i = 0; i < count; i++) {
      target[at + i] -= values[i];
    }
  }
}
