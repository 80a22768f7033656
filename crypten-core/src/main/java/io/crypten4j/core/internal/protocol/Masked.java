package io.crypten4j.core.internal.protocol;

import io.crypten4j.core.internal.engine.Cell;

/** A secret plus a uniform mask, which all parties know, and the name of that mask. */
public record Masked(Cell opened, Mask mask) {
  /**
   * The sum of every party's random stream {@code id}, less that of {@code minusId} unless it is 0.
   * The dealer can make it again from these numbers, so it keeps no masks.
   */
  public record Mask(long id, long minusId) {}
}
