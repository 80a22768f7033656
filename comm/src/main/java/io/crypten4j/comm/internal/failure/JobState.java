package io.crypten4j.comm.internal.failure;

import io.crypten4j.comm.PeerException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Whether a job still runs, as one member sees it. Any thread may use it. */
public final class JobState {
  private final String self;
  private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final List<Consumer<Failure>> observers = new CopyOnWriteArrayList<>();

  /** A peer that left too early; an abort that follows is its doing. */
  private volatile @Nullable Failure deserter;

  public JobState(String self) {
    this.self = self;
  }

  public String self() {
    return self;
  }

  /** Observers run in the order of these calls, on the thread that fails the job. */
  public void whenFailed(Consumer<Failure> observer) {
    observers.add(observer);
  }

  /** Fails the job, and returns the first of its failures. */
  public Failure fail(Failure cause) {
    if (failure.compareAndSet(null, cause)) {
      observers.forEach(observer -> observer.accept(cause));
    }
    return Objects.requireNonNull(failure.get());
  }

  public void abort(String reason) {
    if (!closed.get()) {
      fail(Objects.requireNonNullElse(deserter, Failure.aborted(self, reason)));
    }
  }

  /** True for the first call only. */
  public boolean close() {
    return closed.compareAndSet(false, true);
  }

  public boolean isClosed() {
    return closed.get();
  }

  public Optional<Failure> failure() {
    return Optional.ofNullable(failure.get());
  }

  public boolean hasFailed() {
    return failure.get() != null;
  }

  /** Throws if the job has failed or this member has closed. */
  public void check() {
    Failure cause = failure.get();
    if (cause != null) {
      throw cause.toException();
    }
    if (closed.get()) {
      throw Failure.closed(self).toException();
    }
  }

  public PeerException interrupted() {
    return fail(Failure.interrupted(self)).toException();
  }

  public PeerException desertedBy(String peer) {
    Failure left = Failure.left(peer, self);
    deserter = left;
    return left.toException();
  }
}
