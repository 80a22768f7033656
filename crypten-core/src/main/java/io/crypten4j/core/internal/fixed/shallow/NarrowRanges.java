package io.crypten4j.core.internal.fixed.shallow;

import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.mpc.BitShare;

/** The alarms of the narrow ranges. No result waits for one. */
public final class NarrowRanges {
  /** The fractional bits that these forms are laid out for. */
  public static final int SCALE = 16;

  private NarrowRanges() {}

  /** Raises the alarm unless every number is smaller in size than the limit. */
  public static void requireWithin(Fixed x, double limit) {
    requireBetween(x, -limit, limit);
  }

  static void requireBetween(Fixed x, double low, double high) {
    BitShare inside = x.between(x.raw(low), x.raw(high));
    x.planner()
        .alarms()
        .raise(x.planner().backend().not(inside), "a value is beyond the range of decoding");
  }
}
