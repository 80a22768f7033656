package io.crypten4j.core.internal.mpc;

import java.util.Arrays;

/**
 * The exponential of {@code u - r}, where one side knows {@code u} and the other {@code r}. Both
 * are multiplied so that their top bits count blocks, and the rest is a part of a block. For each
 * block that {@code u} may fall in, the side of {@code r} makes a table entry: the exponential of
 * all but the rest of {@code u}. The result is that entry times the other side's factor.
 *
 * @param block the width of a block, as a real
 * @param lowest the table's value at the low end of the range
 */
public record ExpBlocks(int indexBits, long multiplier, double block, double lowest) {
  private static final int FINE_BITS = 8;

  public static ExpBlocks of(ExpRange range) {
    int indexBits = range.indexBits();
    double turn = Math.scalb(1.0, 64 - indexBits - range.inputScale());
    long multiplier = (long) (turn * ((1 << indexBits) - 1) / (range.high() - range.low()));
    double atLow = StrictMath.exp(Math.scalb((double) lowWord(range), -range.inputScale()));
    return new ExpBlocks(
        indexBits,
        multiplier,
        turn / (double) multiplier,
        Math.scalb(atLow, range.resultScale() - factorScale(range)));
  }

  private static long lowWord(ExpRange range) {
    return (long) Math.floor(Math.scalb(range.low(), range.inputScale()));
  }

  /** The entry is the smaller of the two at the low end, so it gets more of the bits. */
  public static int factorScale(ExpRange range) {
    return range.resultScale() / 2 - 2;
  }

  /** The side of {@code u}. Its bits are the same on every machine. */
  public Reader reader(ExpRange range) {
    return new Reader(this, lowWord(range), new Growth(block, Math.scalb(1.0, factorScale(range))));
  }

  /** The side of {@code r}. */
  public Writer writer() {
    double[] powers = new double[2 << indexBits];
    Arrays.setAll(powers, i -> StrictMath.exp(block * (i % (1 << indexBits))));
    return new Writer(this, new Growth(-block, lowest), powers);
  }

  /** Which entry is meant, and what to multiply it by. */
  public record Reader(ExpBlocks blocks, long lowWord, Growth growth) {
    public int entry(long u) {
      return (int) (((u - lowWord) * blocks.multiplier) >>> -blocks.indexBits);
    }

    public long factor(long u) {
      return Harmonics.round(growth.over(((u - lowWord) * blocks.multiplier) << blocks.indexBits));
    }

    /** The bits of the largest factor. */
    public int factorBits() {
      return Long.SIZE - Long.numberOfLeadingZeros(Harmonics.round(growth.over(-1)));
    }
  }

  /** Makes tables. */
  public record Writer(ExpBlocks blocks, Growth decay, double[] powers) {
    public void write(long r, long[] tables, int at) {
      int entries = 1 << blocks.indexBits;
      long position = r * blocks.multiplier;
      double factor = decay.over(position << blocks.indexBits);
      int rotation = entries - (int) (position >>> -blocks.indexBits);
      for (int entry = 0; entry < entries; entry++) {
        double value = factor * powers[rotation + entry];
        // With few fractional bits, the largest entries pass the range of the quick rounding.
        tables[at + entry] = value < 0x1p51 ? Harmonics.round(value) : (long) value;
      }
    }
  }

  /** {@code gain * exp(rate * t)} for t in [0, 1), with the same bits on every machine. */
  public static final class Growth {
    private final double[] coarse = new double[1 << FINE_BITS];
    private final double rate;

    public Growth(double rate, double gain) {
      this.rate = Math.scalb(rate, -FINE_BITS - 53);
      double step = StrictMath.exp(rate / coarse.length);
      coarse[0] = gain;
      for (int i = 1; i < coarse.length; i++) {
        coarse[i] = coarse[i - 1] * step;
      }
    }

    /** Takes t as an unsigned fraction of 2^64. */
    public double over(long t) {
      double d = (double) (t << FINE_BITS >>> 11) * rate;
      return coarse[(int) (t >>> -FINE_BITS)]
          * (1 + d * (1 + d * (0.5 + d * (1.0 / 6 + d * (1.0 / 24)))));
    }
  }
}
