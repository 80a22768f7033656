package io.crypten4j.comm.internal.link;

import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A link's clock, which runs on while connections come and go. Beats are counted, not time, so that
 * a pause of this process is not blamed on the peer.
 */
final class Heartbeat implements Runnable {
  private static final long MIN_PERIOD_MILLIS = 10;
  private static final long MAX_PERIOD_MILLIS = 1000;
  private static final int BEATS_PER_TIMEOUT = 8;

  /** A connection that is quiet for so long may have fallen into a black hole. */
  private static final int SUSPECT_BEATS = 3;

  private final Runnable onBeat;
  private final Runnable onSilence;
  private final long allowedBeats;
  private final Future<?> timer;
  private boolean heard;
  private long silentBeats;
  private long beatsOnConnection;

  Heartbeat(
      EventExecutor loop,
      Duration timeout,
      long peerTimeoutMillis,
      Runnable onBeat,
      Runnable onSilence) {
    long millis = timeout.toMillis();
    long wanted = Math.min(millis, peerTimeoutMillis) / BEATS_PER_TIMEOUT;
    long period = Math.max(MIN_PERIOD_MILLIS, Math.min(MAX_PERIOD_MILLIS, wanted));
    this.onBeat = onBeat;
    this.onSilence = onSilence;
    this.allowedBeats = (millis + period - 1) / period;
    this.timer = loop.scheduleWithFixedDelay(this, period, period, TimeUnit.MILLISECONDS);
  }

  /** The peer has shown that it lives, and that its data gets through. */
  void hear() {
    heard = true;
  }

  /** Gives a new connection time to prove itself. The time-out does not start again. */
  void reconnected() {
    beatsOnConnection = 0;
  }

  boolean isDeaf() {
    return !heard && Math.min(silentBeats, beatsOnConnection) >= SUSPECT_BEATS;
  }

  void stop() {
    timer.cancel(false);
  }

  @Override
  public void run() {
    silentBeats = heard ? 0 : silentBeats + 1;
    beatsOnConnection++;
    heard = false;
    (silentBeats >= allowedBeats ? onSilence : onBeat).run();
  }
}
