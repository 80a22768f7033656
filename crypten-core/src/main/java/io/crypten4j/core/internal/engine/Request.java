package io.crypten4j.core.internal.engine;

import java.util.BitSet;

/**
 * What a step needs from the dealer.
 *
 * @param arguments the same at every party
 * @param own what this party alone tells the dealer
 * @param words how many words the dealer sends in answer, to all parties together
 * @param ids the positions of the arguments that number streams, if it can be answered ahead. The
 *     first argument then numbers the answer
 */
public record Request(int kind, long[] arguments, long[] own, long words, BitSet ids) {
  private static final long[] NOTHING = {};

  public Request(int kind, long[] arguments, long[] own, long words) {
    this(kind, arguments, own, words, new BitSet());
  }

  public Request(int kind, long[] arguments, long words, BitSet ids) {
    this(kind, arguments, NOTHING, words, ids);
  }

  @Override
  public String toString() {
    return "Request[kind=" + kind + "]";
  }
}
