package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.NetworkOptions;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Shows the peer that this process lives, whatever its threads compute, and watches for the same.
 */
final class Heartbeat implements Runnable {
  private static final long MIN_PERIOD_MILLIS = 10;
  private static final long MAX_PERIOD_MILLIS = 1000;
  private static final int BEATS_PER_TIMEOUT = 8;

  private final Connection connection;
  private final long allowedBeats;
  private final Runnable onSilence;

  /** Beats are counted, not time, so that a pause of this process is not blamed on the peer. */
  private long silentBeats;

  private Heartbeat(Connection connection, long allowedBeats, Runnable onSilence) {
    this.connection = connection;
    this.allowedBeats = allowedBeats;
    this.onSilence = onSilence;
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  static void start(
      Connection connection, NetworkOptions options, long peerTimeoutMillis, Runnable onSilence) {
    long timeout = options.silenceTimeout().toMillis();
    long wanted = Math.min(timeout, peerTimeoutMillis) / BEATS_PER_TIMEOUT;
    long period = Math.max(MIN_PERIOD_MILLIS, Math.min(MAX_PERIOD_MILLIS, wanted));
    Heartbeat beat = new Heartbeat(connection, (timeout + period - 1) / period, onSilence);
    Future<?> timer =
        connection
            .channel()
            .eventLoop()
            .scheduleWithFixedDelay(beat, period, period, TimeUnit.MILLISECONDS);
    connection.channel().closeFuture().addListener(closed -> timer.cancel(false));
  }

  @Override
  public void run() {
    silentBeats = connection.takeHeard() ? 0 : silentBeats + 1;
    if (silentBeats >= allowedBeats) {
      onSilence.run();
    } else if (connection.channel().isWritable()) {
      connection.send(Frames.HEARTBEAT);
    }
  }
}
