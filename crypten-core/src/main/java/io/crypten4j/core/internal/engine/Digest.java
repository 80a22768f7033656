package io.crypten4j.core.internal.engine;

/**
 * A quick running hash. It catches honest parties who drift apart, and is no defence against liars.
 */
public final class Digest {
  private long state;

  public Digest() {
    this(0x243F6A8885A308D3L);
  }

  /** Goes on from an earlier value. */
  public Digest(long state) {
    this.state = state;
  }

  public Digest add(long word) {
    state = mix(state, word);
    return this;
  }

  public Digest add(long[] words) {
    // Two chains, because one would wait on its own multiplications.
    long even = words.length;
    long odd = 1;
    for (int i = 0; i + 1 < words.length; i += 2) {
      even = mix(even, words[i]);
      odd = mix(odd, words[i + 1]);
    }
    return add(even).add(odd).add(words.length % 2 == 0 ? 0 : words[words.length - 1]);
  }

  public Digest add(int[] values) {
    for (int value : values) {
      add(value);
    }
    return add(values.length);
  }

  public long value() {
    return state;
  }

  private static long mix(long state, long word) {
    long mixed = (state ^ word) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
    return (mixed ^ mixed >>> 29) + 1;
  }
}
