package io.crypten4j.core.internal.fixed;

import io.crypten4j.core.internal.mpc.BitMap;
import io.crypten4j.core.internal.mpc.BitShare;
import java.util.List;

/** Circuits on XOR-shared 64-bit words, of logarithmic depth. */
public record WordCircuits(Planner planner) {
  public BitShare xor(BitShare a, BitShare b) {
    return planner.backend().xor(a, b);
  }

  public BitShare and(BitShare... factors) {
    return planner.backend().and(List.of(factors));
  }

  private BitShare shiftLeft(BitShare words, int bits) {
    return planner.backend().apply(new BitMap.Shift(bits, 0, false), words);
  }

  private BitShare shiftRight(BitShare words, int bits) {
    return planner.backend().apply(new BitMap.Shift(0, bits, false), words);
  }

  /** The AND of each word with a public one. */
  public BitShare and(BitShare words, long mask) {
    return planner.backend().apply(new BitMap.And(mask), words);
  }

  public BitShare add(BitShare a, BitShare b) {
    BitShare differ = xor(a, b);
    return xor(differ, shiftLeft(carries(and(a, b), differ), 1));
  }

  /** 1 where a is less than b as a signed word. */
  public BitShare less(BitShare a, BitShare b) {
    BitShare differ = xor(a, b);
    // Of two different bits the smaller word has the 0, except in the sign.
    BitShare decides = xor(and(differ, b), and(differ, Long.MIN_VALUE));
    return shiftRight(carries(decides, planner.backend().not(differ)), 63);
  }

  /** 1 where the word is zero. */
  public BitShare isZero(BitShare words) {
    BitShare clear = planner.backend().not(words);
    for (int span = 16; span >= 1; span /= 4) {
      clear =
          and(
              clear,
              shiftRight(clear, span),
              shiftRight(clear, 2 * span),
              shiftRight(clear, 3 * span));
    }
    return and(clear, 1);
  }

  /** Kogge and Stone's prefix: each bit becomes the carry out of that position. */
  private BitShare carries(BitShare generate, BitShare propagate) {
    BitShare carry = generate;
    BitShare through = propagate;
    for (int span = 1; span < Long.SIZE; span *= 2) {

      carry = xor(carry, and(through, shiftLeft(carry, span)));
      if (2 * span < Long.SIZE) {
        through = and(through, shiftLeft(through, span));
      }
    }
    return carry;
  }
}
