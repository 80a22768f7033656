package io.crypten4j.federated.averaging;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** A moment on the monotonic clock. */
record Deadline(long nanoTime) {
  static Deadline after(Duration time) {
    return new Deadline(System.nanoTime() + time.toNanos());
  }

  boolean passed() {
    return System.nanoTime() - nanoTime >= 0;
  }

  static void pause(Duration time) {
    try {
      TimeUnit.NANOSECONDS.sleep(time.toNanos());
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("federated averaging was interrupted");
  }
}
