package io.crypten4j.core.keeper;

import io.crypten4j.core.Session;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one session is doing, from the try to open it until its end. The thread that runs it writes
 * here, and the others read. A thread that outlives its session thus disturbs no later one.
 */
final class Attempt {
  private final Runnable whenUp;
  private @Nullable Session session;
  private boolean up;
  private boolean running;
  private @Nullable Request request;
  private long sinceNanos;
  private @Nullable String ending;
  private @Nullable Throwable endingCause;

  Attempt(Runnable whenUp) {
    this.whenUp = whenUp;
  }

  synchronized void opened(Session opened) {
    session = opened;
  }

  void setUp() {
    whenUp.run();
    synchronized (this) {
      up = true;
      sinceNanos = System.nanoTime();
    }
  }

  /** The request itself is at the requester only. */
  synchronized void beginRun(@Nullable Request own) {
    request = own;
    running = true;
    sinceNanos = System.nanoTime();
    failRequestIfEnded();
  }

  synchronized void endTurn() {
    request = null;
    running = false;
    sinceNanos = System.nanoTime();
  }

  /** Fails the request that runs, if one does. The first reason is the one that counts. */
  synchronized String end(String reason, @Nullable Throwable cause) {
    if (ending == null) {
      ending = reason;
      endingCause = cause;
    }
    failRequestIfEnded();
    return Objects.requireNonNull(ending);
  }

  private void failRequestIfEnded() {
    if (ending != null && request != null) {
      request.fail(
          new SessionUnavailableException(
              "the session ended during the request '%s': %s".formatted(request.type, ending),
              endingCause));
    }
  }

  synchronized Optional<String> ending() {
    return Optional.ofNullable(ending);
  }

  synchronized Optional<Session> session() {
    return Optional.ofNullable(session);
  }

  synchronized boolean isUp() {
    return up && ending == null;
  }

  synchronized boolean hasRunFor(Duration time) {
    return isUp() && running && System.nanoTime() - sinceNanos > time.toNanos();
  }

  /** Whether a turn without a request has taken this long. */
  synchronized boolean hasStalledFor(Duration time) {
    return isUp() && !running && System.nanoTime() - sinceNanos > time.toNanos();
  }
}
