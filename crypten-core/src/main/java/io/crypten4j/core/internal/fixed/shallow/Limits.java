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
    raise(x, x.outside(x.raw(limit)));
  }

  static void requireBetween(Fixed x, double low, double high) {
    Backend backend = x.planner().backend();
    List<BitShare> below = x.lessThan(x.raw(low), x.raw(high));
    raise(x, backend.not(backend.xor(below.get(0), below.get(1))));
  }

  private static void raise(Fixed x, BitShare beyond) {
    x.planner().alarms().raise(beyond, "a value is beyond the range of a form of few rounds");
  }
}
