package io.crypten4j.nn.onnx.internal.ml.cells;

import io.crypten4j.core.spi.tensor.ops.FineWords;

/**
 * The values that a cell can hold, numbered in their order. Zero of either sign is at position 0,
 * and NaN comes after infinity.
 */
public enum CellDomain {
  FLOAT(0x7F80_0000L, 34),
  /** Sizes below 2^-127 share one position, as do the finite ones from 2^128 on. */
  DOUBLE((255L << 52) + 1, 62),
  /** Each is its own position. So are the hashes of texts. */
  INTEGER(1L << 61, 62);

  /** A real that is secret already has no position, and is compared in steps of 2^-31. */
  public static final int GRID_BITS = 31;

  /**
   * With a threshold that {@link #hasFineStep}, it is compared in all the steps that an input has.
   */
  public static final int FINE_GRID_BITS = 40;

  private static final long SMALLEST_DOUBLE = Double.doubleToLongBits(0x1p-127);

  private final long highest;
  private final int spanBits;

  CellDomain(long highest, int spanBits) {
    this.highest = highest;
    this.spanBits = spanBits;
  }

  public boolean isReal() {
    return this != INTEGER;
  }

  public long lowest() {
    return -highest;
  }

  public long highest() {
    return highest;
  }

  /** The position of NaN. */
  public long missing() {
    return highest + 1;
  }

  /** More than the difference of any two words. */
  public long span() {
    return 1L << spanBits;
  }

  /** The bits of such a difference plus or minus the span, with its sign. */
  public int comparedBits() {
    return spanBits + 2;
  }

  /** What is shared of a real: twice its position, or 1 for NaN. Every odd word acts as NaN. */
  public long word(double real) {
    return Double.isNaN(real) ? 1 : 2 * position(real);
  }

  private long position(double real) {
    double size = Math.abs(real);
    long place;
    if (this == FLOAT) {
      place = Float.floatToIntBits((float) size);
    } else if (size == 0 || Double.isInfinite(size)) {
      place = size == 0 ? 0 : highest;
    } else {
      place =
          Math.max(1, Math.min(highest - 1, Double.doubleToLongBits(size) - SMALLEST_DOUBLE + 1));
    }
    return real < 0 ? -place : place;
  }

  /** The real at a position. */
  public double real(long position) {
    long place = Math.abs(position);
    if (place >= highest) {
      return place > highest ? Double.NaN : Long.signum(position) * Double.POSITIVE_INFINITY;
    }
    if (this == FLOAT || place == 0) {
      return Long.signum(position) * (double) Float.intBitsToFloat((int) place);
    }
    return Long.signum(position) * Double.longBitsToDouble(place - 1 + SMALLEST_DOUBLE);
  }

  /** Whether a position is far inside the range of the fine grid. */
  public boolean hasFineStep(long position) {
    return Math.abs(real(position)) < 1 << (FineWords.FINE_RANGE_BITS - 1);
  }

  /**
   * The first step of its grid that is not below a position.
   *
   * @param keepsLow where the grid cannot tell the position from the one before it, whether that
   *     one must fall on its right side
   */
  public long gridStep(long position, boolean keepsLow) {
    int bits = hasFineStep(position) ? FINE_GRID_BITS : GRID_BITS;
    double low = Math.scalb(real(position - 1), bits);
    double high = Math.scalb(real(position), bits);
    if (!(Math.abs(high) <= 0x1p61)) {
      // A low limb may take a step a little past its bound.
      return Long.signum(position) * ((1L << 61) + (1L << GRID_BITS));
    }
    long step;
    if (high - low >= 2) {
      step = (long) Math.ceil(low + (high - low) / 2);
      step += keepsLow && step == (long) low ? 1 : 0;
    } else if (high == Math.rint(high) && low != Math.rint(low)) {
      step = (long) high;
    } else {
      step =
          keepsLow || low == Math.rint(low) ? (long) Math.ceil(low) + 1 : (long) Math.floor(high);
    }
    // Zero is common, and exporters put thresholds such as -1e-35 beside it.
    return position > 0 ? Math.max(1, step) : Math.min(0, step);
  }
}
