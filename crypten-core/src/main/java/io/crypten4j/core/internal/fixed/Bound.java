package io.crypten4j.core.internal.fixed;

import java.util.Arrays;

/**
 * What every party and the dealer can tell of the size of a tensor's raw values, from the
 * operations that made it. It never follows from a secret, or from the value of a program's public
 * operand.
 *
 * @param certain no raw value is larger, whatever has overflowed
 * @param unlessOverflowed none is larger while every product has stayed in range
 */
public record Bound(long certain, long unlessOverflowed) {
  private static final long LIMIT = 1L << 61;

  /** The words may be anything. */
  public static final Bound NONE = new Bound(LIMIT, LIMIT);

  public Bound {
    certain = Math.min(certain, LIMIT);
    unlessOverflowed = Math.min(unlessOverflowed, certain);
  }

  public static Bound of(long size) {
    return new Bound(size, size);
  }

  public boolean isKnown() {
    return certain < LIMIT;
  }

  /** For a tensor whose elements come from either. */
  Bound or(Bound other) {
    return new Bound(
        Math.max(certain, other.certain), Math.max(unlessOverflowed, other.unlessOverflowed));
  }

  public Bound plus(Bound other) {
    return new Bound(certain + other.certain, unlessOverflowed + other.unlessOverflowed);
  }

  Bound shiftedLeft(int bits) {
    return new Bound(shiftedLeft(certain, bits), shiftedLeft(unlessOverflowed, bits));
  }

  private static long shiftedLeft(long size, int bits) {
    return bits < Long.numberOfLeadingZeros(size) ? size << bits : LIMIT;
  }

  /**
   * A truncation reads any words as a number below {@code 1.5 * 2^63} in size, and rightly those
   * below {@code 2^62}.
   */
  public Bound truncated(int bits) {
    return new Bound(
        isKnown() ? (certain >> bits) + 1 : (3L << (62 - bits)) + 1,
        unlessOverflowed < LIMIT ? (unlessOverflowed >> bits) + 1 : 1L << (62 - bits));
  }

  /**
   * A threshold beyond the bound moves to its edge, and compares alike, even if it is missed by
   * some slack.
   */
  long[] clamped(long[] thresholds, long slack) {
    return isKnown()
        ? Arrays.stream(thresholds)
            .map(t -> Math.max(-certain, Math.min(certain + 1 + slack, t)))
            .toArray()
        : thresholds;
  }

  /**
   * The bits of a difference with any clamped threshold, plus some slack. The dealer learns it, so
   * no threshold has a say.
   */
  int comparedWidth(long slack) {
    return width(certain + 2 * slack);
  }

  /** The bits of a signed integer that holds a raw value plus up to so much and 1. */
  int width(long added) {
    return isKnown() ? Math.min(Long.SIZE, 1 + Fixed.ceilLog2(certain + added + 2)) : Long.SIZE;
  }
}
