package io.crypten4j.comm;

/** How {@link Communicator#reduce} combines the members' words, element by element. */
public enum Reduction {
  /** Addition modulo 2^64. */
  SUM,
  /** Bitwise exclusive or. */
  XOR;

  void accumulate(long[] total, long[] words) {
    if (this == SUM) {
      for (int i = 0; i < total.length; i++) {
        total[i] += words[i];
      }
    } else {
      for (int i = 0; i < total.length; i++) {
        total[i] ^= words[i];
      }
    }
  }
}
