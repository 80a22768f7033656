package io.crypten4j.comm.spi;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The pauses of one thread that tries to meet other members again and again. */
public final class Backoff {
  private static final long FIRST_NANOS = 200_000_000;

  private final long longestNanos;
  private long nanos;
  private String lastReason = "";

  /** Pauses that start at a fifth of a second, and double up to about this length. */
  public Backoff(Duration longest) {
    longestNanos = longest.toNanos();
    reset();
  }

  /** Starts anew, after a success. */
  public void reset() {
    nanos = Math.min(FIRST_NANOS, longestNanos);
    lastReason = "";
  }

  /**
   * Whether a try has failed for another reason than the one before, and so is worth a log line.
   */
  public boolean isNews(String reason) {
    boolean news = !reason.equals(lastReason);
    lastReason = reason;
    return news;
  }

  /** An interrupt ends the pause, and stays set. */
  public void pause() {
    LockSupport.parkNanos(next().toNanos());
  }

  /** Uneven, so that members do not keep meeting each other's last try. */
  Duration next() {
    long pause = ThreadLocalRandom.current().nextLong(nanos / 2, nanos + nanos / 2);
    nanos = Math.min(2 * nanos, longestNanos);
    return Duration.ofNanos(pause);
  }
}
