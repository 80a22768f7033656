package io.crypten4j.core.keeper;

import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.Backoff;
import io.crypten4j.comm.spi.Validity;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A keeper's two threads. One starts session after session, and callers never touch or interrupt
 * it. The other holds it to the time limits.
 */
final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(SessionKeeper.class);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(4);
  private static final Duration STALL = Duration.ofSeconds(5);
  private static final long LOOK_MILLIS = 50;
  private static final String CLOSED = "the keeper is closed";

  /** How long code that ignores an interrupt can delay closing, or the next session. */
  private static final Duration UNWINDING = Duration.ofSeconds(3);

  /** Opens a session, and runs a program in it at each party that this JVM plays. */
  interface Host {
    void run(Consumer<Session> program);
  }

  private final Host host;
  private final boolean playsAll;
  private final KeeperOptions options;
  private final BiConsumer<Session, Handlers> setup;
  private final RequestQueue queue;
  private final Thread worker = new Thread(this::work, "crypten-keeper");
  private final AtomicLong sessions = new AtomicLong();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final ThreadLocal<Boolean> inSession = ThreadLocal.withInitial(() -> false);

  // Guarded by this.
  private Attempt attempt = new Attempt(() -> {});
  private String problem = "waiting for the other members";
  private @Nullable Throwable cause;
  private long lastUpNanos = System.nanoTime();
  private boolean closing;
  private long closeDeadlineNanos;

  Supervisor(
      Host host,
      boolean playsAll,
      KeeperOptions options,
      BiConsumer<Session, Handlers> setup,
      RequestQueue queue) {
    this.host = host;
    this.playsAll = playsAll;
    this.options = options;
    this.setup = setup;
    this.queue = queue;
  }

  static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  /** No session outlasts one of the certificates. */
  void start(List<X509Certificate> certificates) {
    worker.setDaemon(false);
    worker.start();
    daemon("crypten-keeper-watch", () -> watch(certificates)).start();
  }

  private void work() {
    Backoff backoff = new Backoff(LONGEST_PAUSE);
    for (Attempt next = nextAttempt(); next != null; next = nextAttempt()) {
      Attempt current = next;
      long sessionsBefore = sessions.get();
      Throwable failure = runApart(current).orElse(null);
      boolean foreseen = failure instanceof PeerException || current.ending().isPresent();
      String reason = ended(current, failure);
      if (sessions.get() > sessionsBefore) {
        backoff.reset();
      }
      if (!isDone()) {
        if (backoff.isNews(reason)) {
          LOG.warn("{}; the keeper tries for a new session", reason, foreseen ? null : failure);
        }
        Thread.interrupted();
        backoff.pause();
      }
    }
  }

  /** Runs a session and gives its failure. Its thread is left behind if it ignores an interrupt. */
  private Optional<Throwable> runApart(Attempt current) {
    CompletableFuture<Optional<Throwable>> end = new CompletableFuture<>();
    Runnable session =
        () -> {
          try {
            host.run(mpc -> play(mpc, current));
            end.complete(Optional.empty());
          } catch (Throwable e) {
            end.complete(Optional.of(e));
          }
        };
    Thread thread = daemon("crypten-keeper-session", session);
    try {
      thread.start();
      return end.get();
    } catch (InterruptedException e) {
      thread.interrupt();
      return end.completeOnTimeout(Optional.empty(), UNWINDING.toMillis(), TimeUnit.MILLISECONDS)
          .join();
    } catch (ExecutionException | OutOfMemoryError e) {
      return Optional.of(e);
    }
  }

  private synchronized @Nullable Attempt nextAttempt() {
    if (isDone()) {
      return null;
    }
    // An interrupt from here on is meant for the new attempt.
    Thread.interrupted();
    attempt =
        new Attempt(() -> LOG.info("the keeper has set up session {}", sessions.incrementAndGet()));
    return attempt;
  }

  private void play(Session mpc, Attempt current) {
    Party requester = mpc.party(options.requester);
    inSession.set(true);
    if (playsAll && !requester.isSelf()) {
      new Turns(requester, queue, new Attempt(() -> {})).serve(setup, () -> false);
      return;
    }
    if (!requester.isSelf()) {
      refuseRequestsAt(mpc.self().name());
    }
    current.opened(mpc);
    String leaver = new Turns(requester, queue, current).serve(setup, this::isDone);
    note(leaver + " has closed its keeper", null);
  }

  void refuseRequestsAt(String self) {
    Supplier<RuntimeException> refusal =
        () ->
            new IllegalStateException(
                "only %s makes requests, and this is %s".formatted(options.requester, self));
    queue.refuse(refusal);
    queue.fail(request -> true, refusal);
  }

  private synchronized String ended(Attempt current, @Nullable Throwable failure) {
    String reason = current.end(failure == null ? problem : Failures.describe(failure), failure);
    note(reason, failure);
    return reason;
  }

  private synchronized void note(String reason, @Nullable Throwable failure) {
    problem = reason;
    cause = failure;
  }

  /** Whether it is closing, and no request waits any more. */
  private synchronized boolean isDone() {
    return closing && queue.size() == 0;
  }

  private void watch(List<X509Certificate> certificates) {
    while (worker.isAlive()) {
      look();
      certificates.forEach(this::checkDates);
      try {
        worker.join(LOOK_MILLIS);
      } catch (InterruptedException e) {
        beginClosing();
      }
    }
    look();
    queue.awaitDelivery();
    closed.countDown();
  }

  private synchronized boolean isOverdue() {
    return closing && System.nanoTime() - closeDeadlineNanos >= 0;
  }

  private synchronized void look() {
    long now = System.nanoTime();
    if (isOverdue() || (isDone() && !attempt.isUp())) {
      queue.fail(request -> true, () -> new SessionUnavailableException(CLOSED, null));
      abandon(CLOSED);
    } else if (attempt.hasRunFor(options.runLimit)) {
      abandon(
          "a request ran for more than %d ms, the limit of KeeperOptions.withRunLimit"
              .formatted(options.runLimit.toMillis()));
    } else if (isUp()) {
      lastUpNanos = now;
    } else if (now - lastUpNanos >= options.sessionWait.toNanos()) {
      String message = "there is no session: " + detail();
      Throwable last = cause;
      queue.fail(
          request -> now - request.submittedNanos >= options.sessionWait.toNanos(),
          () -> new SessionUnavailableException(message, last));
    }
  }

  private void checkDates(X509Certificate certificate) {
    Validity.remind(certificate);
    Optional<String> outdated = Validity.problem(certificate);
    synchronized (this) {
      if (outdated.isPresent() && attempt.isUp()) {
        abandon(outdated.get());
      }
    }
  }

  /** The abort tells the other parties even if a handler ignores the interrupt. */
  private void abandon(String reason) {
    if (attempt.ending().isEmpty()) {
      attempt.end(reason, null);
      attempt.session().ifPresent(mpc -> daemon("crypten-keeper-abort", mpc::abort).start());
    }
    worker.interrupt();
  }

  private boolean isUp() {
    return attempt.isUp() && !attempt.hasStalledFor(STALL);
  }

  private String detail() {
    return attempt.isUp() ? "the other parties do not answer" : attempt.ending().orElse(problem);
  }

  synchronized KeeperHealth health() {
    boolean up = !closing && isUp();
    return new KeeperHealth(
        up, up ? "up" : closing ? CLOSED : detail(), queue.size(), sessions.get());
  }

  /** Whether the caller is a handler or the set-up, which must not wait for this keeper. */
  boolean isCalledFromSession() {
    return inSession.get();
  }

  synchronized void beginClosing() {
    if (!closing) {
      queue.refuse(() -> new SessionUnavailableException(CLOSED, null));
      closing = true;
      closeDeadlineNanos = System.nanoTime() + options.closeWait.toNanos();
    }
  }

  void awaitClosed() throws InterruptedException {
    closed.await();
  }
}
