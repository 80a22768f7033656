package io.crypten4j.core.keeper;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.internal.session.LocalRun;
import io.crypten4j.core.internal.session.Sessions;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Keeps a session behind many request threads. Every party starts a keeper with the same set-up,
 * which runs once in each session: it shares what all requests need, such as a model, and adds the
 * {@link Handlers}. One party then makes requests, which run one at a time and in order. When a
 * session fails, the keepers open another, and the requests that wait run in that.
 *
 * <p>The other parties learn when a request runs, its type, at which parties it failed, and what
 * its handler discloses. A dealer serves them with {@link io.crypten4j.core.Dealer#serveAll}.
 *
 * <p>Any thread may call it. Like an executor, it keeps the JVM alive until it is closed.
 */
public final class SessionKeeper implements AutoCloseable {
  private final RequestQueue queue;
  private final Supervisor supervisor;

  private SessionKeeper(
      Supervisor.Host host,
      boolean playsAll,
      KeeperOptions options,
      BiConsumer<Session, Handlers> setup) {
    queue = new RequestQueue(options.queueLength);
    supervisor = new Supervisor(host, playsAll, options, Objects.requireNonNull(setup), queue);
  }

  /**
   * Keeps sessions over TLS, as the party that the key names. It returns at once, and waits for the
   * other members for as long as it is open. A session ends when a member's certificate does.
   *
   * @throws IllegalArgumentException if the key, the requester or the settings do not fit the
   *     cluster, or the key's certificate has expired
   * @throws io.crypten4j.comm.PeerException if another member's has
   */
  public static SessionKeeper connect(
      Cluster cluster,
      MemberKey key,
      String job,
      KeeperOptions options,
      BiConsumer<Session, Handlers> setup) {
    Settings settings =
        options.settings.withNetwork(options.settings.network().withGrace(Duration.ZERO));
    List<Member> members =
        Sessions.job(cluster, key, job, settings).members().stream().map(cluster::member).toList();
    requireAmong(cluster.parties(), options);
    if (!cluster.member(key.name()).certificate().equals(key.certificate())) {
      throw new IllegalArgumentException(
          "the cluster has another certificate for " + key.name() + " than this key has");
    }
    SessionKeeper keeper =
        new SessionKeeper(
            hosting(() -> Session.connect(cluster, key, job, settings)), false, options, setup);
    if (!key.name().equals(options.requester)) {
      keeper.supervisor.refuseRequestsAt(key.name());
    }
    return keeper.start(members.stream().map(Member::certificate).toList());
  }

  /**
   * Keeps the sessions that a supplier opens with settings of its own: on another transport, or
   * from files that it reads anew each time. If it throws, it is called again after a pause.
   */
  public static SessionKeeper over(
      Supplier<Session> sessions, KeeperOptions options, BiConsumer<Session, Handlers> setup) {
    return new SessionKeeper(hosting(sessions), false, options, setup).start(List.of());
  }

  /** Plays every party, and the dealer, in this JVM: for tests and trials. */
  public static SessionKeeper local(
      List<String> parties, KeeperOptions options, BiConsumer<Session, Handlers> setup) {
    List<String> names = List.copyOf(parties);
    Sessions.requireParties(names, options.settings);
    requireAmong(names, options);
    return new SessionKeeper(
            program -> Session.local(names, options.settings, program), true, options, setup)
        .start(List.of());
  }

  private static void requireAmong(List<String> parties, KeeperOptions options) {
    if (!parties.contains(options.requester)) {
      throw new IllegalArgumentException(
          "the requester is '" + options.requester + "', but the parties are " + parties);
    }
  }

  private static Supervisor.Host hosting(Supplier<Session> sessions) {
    return program ->
        LocalRun.runAndClose(
            sessions.get(),
            session -> {
              program.accept(session);
              return true;
            });
  }

  private SessionKeeper start(List<X509Certificate> certificates) {
    supervisor.start(certificates);
    return this;
  }

  /**
   * Queues a request, whose input must not change until it has run. The future fails with {@link
   * BadRequestException} or {@link SessionUnavailableException}. Cancelling it, or {@code
   * orTimeout}, drops a request that waits. One that has begun runs to its end, and its result is
   * dropped.
   *
   * @throws java.util.concurrent.RejectedExecutionException if the queue is full
   * @throws SessionUnavailableException if the keeper is closed
   * @throws IllegalStateException if this party is not the requester
   */
  @SuppressWarnings("unchecked") // The handler was added under the same type.
  public <I, O> CompletableFuture<O> submit(RequestType<I, O> type, I input) {
    Objects.requireNonNull(input, "a request's input must not be null");
    return (CompletableFuture<O>) queue.add(type.name(), input).result;
  }

  /**
   * Like {@link #submit}, and waits for the result or throws the failure.
   *
   * @throws CancellationException if the thread is interrupted, which it then stays
   */
  public <I, O> O call(RequestType<I, O> type, I input) {
    try {
      return call(type, input, Long.MAX_VALUE);
    } catch (TimeoutException e) {
      throw new AssertionError("three centuries have passed", e);
    }
  }

  /** Like {@link #call(RequestType, Object)}, and cancels the request if it takes too long. */
  public <I, O> O call(RequestType<I, O> type, I input, Duration timeout) throws TimeoutException {
    return call(type, input, TimeUnit.NANOSECONDS.convert(timeout));
  }

  @SuppressWarnings("UnusedException") // The wrapper adds nothing to the request's own failure.
  private <I, O> O call(RequestType<I, O> type, I input, long nanos) throws TimeoutException {
    if (supervisor.isCalledFromSession()) {
      throw new IllegalStateException("a handler cannot wait for a request to its own keeper");
    }
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted(type);
    }
    CompletableFuture<O> result = submit(type, input);
    try {
      return result.get(nanos, TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw (RuntimeException) Objects.requireNonNull(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw interrupted(type);
    } finally {
      result.cancel(false);
    }
  }

  private static CancellationException interrupted(RequestType<?, ?> type) {
    return new CancellationException("the caller of '" + type.name() + "' was interrupted");
  }

  /**
   * How it is now. It sends nothing and does not wait, since idle parties test each other anyway.
   */
  public KeeperHealth health() {
    return supervisor.health();
  }

  /** Waits until another thread has closed the keeper. */
  public void await() throws InterruptedException {
    supervisor.awaitClosed();
  }

  /**
   * Takes no more requests, lets the accepted ones finish {@linkplain KeeperOptions#withCloseWait
   * for a while}, and fails the rest. The other parties' keepers then wait for this party's return.
   */
  @Override
  public void close() {
    supervisor.beginClosing();
    try {
      if (!supervisor.isCalledFromSession()) {
        supervisor.awaitClosed();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
