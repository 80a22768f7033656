package io.crypten4j.comm.internal.stream;

import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.internal.transport.Endpoint;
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
  /** About what it takes to wake the timer's thread and then the event loop. */
  private static final long WAKE_NANOS = 400_000;

  private final Endpoint endpoint;
  private final long delayNanos;
  private final double nanosPerByte;
  private final ScheduledExecutorService timer =
      new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory("crypten-shaper", true));
  private long wireFreeAt = System.nanoTime();

  private Shaper(Endpoint endpoint) {
    NetworkOptions options = endpoint.options();
    this.endpoint = endpoint;
    this.delayNanos = Math.round(options.rttMillis() * 1e6 / 2);
    this.nanosPerByte = options.megabitsPerSecond() == 0 ? 0 : 8e3 / options.megabitsPerSecond();
  }

  static @Nullable Shaper of(Endpoint endpoint) {
    NetworkOptions options = endpoint.options();
    return options.rttMillis() == 0 && options.megabitsPerSecond() == 0
        ? null
        : new Shaper(endpoint);
  }

  /** Reports when the last byte has left at the link's rate, and when it has arrived. */
  @SuppressWarnings("FutureReturnValueIgnored")
  void transmit(int bytes, Runnable departed, Runnable arrived) {
    long now = System.nanoTime();
    boolean wireEmpty = now - wireFreeAt > delayNanos;
    long untilSent = Math.max(0, wireFreeAt - now) + Math.round(bytes * nanosPerByte);
    wireFreeAt = now + untilSent;
    long due = wireFreeAt + delayNanos;
    if (wireEmpty) {
      // Such a frame starts a round. Spinning for the frames of a stream would only cost time.
      Runnable punctual = () -> endpoint.execute(() -> spinUntil(due, arrived));
      timer.schedule(punctual, due - WAKE_NANOS - System.nanoTime(), TimeUnit.NANOSECONDS);
    } else {
      timer.schedule(arrived, due - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
    if (untilSent == 0) {
      departed.run();
    } else {
      timer.schedule(departed, untilSent, TimeUnit.NANOSECONDS);
    }
  }

  void stop() {
    timer.shutdownNow();
  }

  private static void spinUntil(long due, Runnable action) {
    while (due - System.nanoTime() > 0) {
      Thread.onSpinWait();
    }
    action.run();
  }
}
