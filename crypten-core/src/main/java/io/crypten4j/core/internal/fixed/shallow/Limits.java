package io.crypten4j.core.internal.fixed.shallow;

import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitShare;
import java.util.List;

/** The alarms of the narrow ranges. No result waits for one. */
public final class Limits {
  /** The fractional bits that these forms are laid out for. */
  public static final int SCALE = 16;

  private Limits() {}

  /** Raises the alarm unless every number is smaller in size than the limit. */
  public static void requireWithin(Fixed x, double limit) {
    requireBetween(x, -limit, limit);
  }

  static void requireBetween(Fixed x, double low, double high) {
    Backend backend = x.planner().backend();
    List<BitShare> below = x.lessThan(x.raw(low), x.raw(high));
    // Far outside, either sign may be wrong by wrapping around. Together they are right.
    BitShare inside = backend.and(List.of(backend.not(below.get(0)), below.get(1)));
    x.planner().alarms().raise(backend.not(inside), "a value is beyond the range of decoding");
  }
}
