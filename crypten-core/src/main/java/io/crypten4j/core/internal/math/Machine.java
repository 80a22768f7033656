package io.crypten4j.core.internal.math;

import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.protocol.Linear;
import io.crypten4j.core.internal.protocol.Primitives;
import io.crypten4j.core.internal.ring.RingKernel;

/** What fixed-point functions are planned on, at one party. */
public record Machine(
    Schedule schedule,
    Linear linear,
    Primitives primitives,
    RingKernel kernel,
    int fractionalBits) {
  /**
   * Reals below {@code 2^rangeBits} can be multiplied, as long as the product is below that too.
   */
  public int rangeBits() {
    return 62 - 2 * fractionalBits;
  }

  /** The raw value of a real in range is below {@code 2^rawBits}. It is at least 46. */
  public int rawBits() {
    return Math.max(46, 62 - fractionalBits);
  }
}
