package io.crypten4j.core.internal.mpc;

import org.jspecify.annotations.Nullable;

/**
 * The public numbers of {@code sum over j of bit[j] * (slopes[j] * x + offsets[j])}. Null means
 * zeros.
 */
public record Pieces(long @Nullable [] slopes, long @Nullable [] offsets) {
  public static Pieces slopes(long... slopes) {
    return new Pieces(slopes, null);
  }

  public static Pieces offsets(long... offsets) {
    return new Pieces(null, offsets);
  }

  /** Whether it is the value times one bit. */
  public boolean isSelection() {
    return offsets == null && slopes != null && slopes.length == 1 && slopes[0] == 1;
  }
}
