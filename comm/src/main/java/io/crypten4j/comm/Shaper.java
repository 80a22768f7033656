package io.crypten4j.comm;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Times one direction of an imitated slow link. It has a thread of its own because the event loop's
 * timers are only good to a millisecond.
 */
final class Shaper {
  private final long delayNanos;
  private final double nanosPerByte;
  private final ScheduledExecutorService timer =
      new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory("crypten-shaper", true));
  private long wireFreeAt = System.nanoTime();

  private Shaper(NetworkOptions options) {
    this.delayNanos = Math.round(options.rttMillis() * 1e6 / 2);
    this.nanosPerByte = options.megabitsPerSecond() == 0 ? 0 : 8e3 / options.megabitsPerSecond();
  }

  static @Nullable Shaper of(NetworkOptions options) {
    return options.rttMillis() == 0 && options.megabitsPerSecond() == 0
        ? null
        : new Shaper(options);
  }

  /** Reports when the last byte has left at the link's rate, and when it has arrived. */
  @SuppressWarnings("FutureReturnValueIgnored")
  void transmit(int bytes, Runnable departed, Runnable arrived) {
    long now = System.nanoTime();
    long untilSent = Math.max(0, wireFreeAt - now) + Math.round(bytes * nanosPerByte);
    wireFreeAt = now + untilSent;
    timer.schedule(arrived, untilSent + delayNanos, TimeUnit.NANOSECONDS);
    if (untilSent == 0) {
      departed.run();
    } else {
      timer.schedule(departed, untilSent, TimeUnit.NANOSECONDS);
    }
  }

  void stop() {
    timer.shutdownNow();
  }
}
