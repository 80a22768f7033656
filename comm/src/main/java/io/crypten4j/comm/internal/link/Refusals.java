package io.crypten4j.comm.internal.link;

import java.time.Duration;

/** Tells when a port that keeps refusing shows that the peer has died. */
final class Refusals {
  /** A peer that lives has opened its port by then, even if it saw only silence. */
  private static final Duration AT_LEAST = Duration.ofSeconds(6);

  private final long enoughNanos;
  private long since;

  Refusals(Duration timeout, long nowNanos) {
    this.enoughNanos = Math.max(AT_LEAST.toNanos(), timeout.toNanos() / 3);
    this.since = nowNanos;
  }

  /** Counts one round of tries. A relay that is being restarted refuses too, and proves nothing. */
  boolean proveDeath(boolean refused, Passage passage, long nowNanos) {
    if (!refused || passage != Passage.DIRECT) {
      since = nowNanos;
    }
    return nowNanos - since >= enoughNanos;
  }
}
