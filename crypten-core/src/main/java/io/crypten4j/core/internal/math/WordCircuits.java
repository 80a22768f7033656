package io.crypten4j.core.internal.math;

import io.crypten4j.core.internal.protocol.Bits;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Circuits on XOR-shared 64-bit words, of logarithmic depth. */
public record WordCircuits(Machine machine) {
  public Bits xor(Bits a, Bits b) {
    return machine.linear().xor(a, b);
  }

  public Bits and(Bits... factors) {
    return machine.primitives().and(List.of(factors));
  }

  /** Applies to each word a function that is linear over XOR. */
  public Bits map(Bits words, LongUnaryOperator function) {
    return machine
        .linear()
        .mapWords(words, words.share().length(), in -> Arrays.stream(in).map(function).toArray());
  }

  public Bits add(Bits a, Bits b) {
    Bits differ = xor(a, b);
    return xor(differ, map(carries(and(a, b), differ), word -> word << 1));
  }

  /** 1 where a is less than b as a signed word. */
  public Bits less(Bits a, Bits b) {
    Bits differ = xor(a, b);
    // Of two different bits the smaller word has the 0, except in the sign.
    Bits decides = xor(and(differ, b), map(differ, word -> word & Long.MIN_VALUE));
    return map(carries(decides, machine.linear().not(differ)), word -> word >>> 63);
  }

  /** 1 where the word is zero. */
  public Bits isZero(Bits words) {
    Bits clear = machine.linear().not(words);
    for (int span = 16; span >= 1; span /= 4) {
      int step = span;
      clear =
          and(
              clear,
              map(clear, w -> w >>> step),
              map(clear, w -> w >>> (2 * step)),
              map(clear, w -> w >>> (3 * step)));
    }
    return map(clear, word -> word & 1);
  }

  /** Kogge and Stone's prefix: each bit becomes the carry out of that position. */
  private Bits carries(Bits generate, Bits propagate) {
    Bits carry = generate;
    Bits through = propagate;
    for (int span = 1; span < Long.SIZE; span *= 2) {
      int step = span;
      carry = xor(carry, and(through, map(carry, word -> word << step)));
      if (2 * span < Long.SIZE) {
        through = and(through, map(through, word -> word << step));
      }
    }
    return carry;
  }
}
