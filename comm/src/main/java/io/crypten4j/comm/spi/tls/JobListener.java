package io.crypten4j.comm.spi.tls;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.internal.Durations;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.link.Switchboard;
import io.crypten4j.comm.internal.mesh.Lobby;
import io.crypten4j.comm.internal.mesh.Offers;
import io.crypten4j.comm.internal.mesh.TlsCommunicator;
import io.crypten4j.comm.internal.transport.ClusterTls;
import io.crypten4j.comm.internal.transport.Endpoint;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The dealer's port, on which the parties of any number of jobs connect. It takes each job's id,
 * members and terms from its parties, and waits for a missing party as long as the others do. A
 * dealer without an address calls the parties instead.
 */
public final class JobListener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobListener.class);

  /** How long the parties of a job that did not start get to read why. */
  private static final long PARTING_NANOS = 1_000_000_000;

  /** A job whose members are all connected. Whoever accepts it must close the communicator. */
  public record Accepted(Job job, Communicator communicator) {}

  private final Endpoint endpoint;
  private final String self;
  private final Switchboard switchboard;
  private final Lobby lobby;
  private final Offers offers;

  private final Queue<Accepted> ready = new ArrayDeque<>();
  private boolean closed;

  /** Why the latest job did not start. */
  private @Nullable Failure falseStart;

  /** The members of jobs that did not start. They need not have been here at the same time. */
  private final Set<String> cameInVain = new HashSet<>();

  private boolean allCameInVain;

  /** Why a dealer without an address can get no more jobs. */
  private @Nullable Failure bar;

  private JobListener(Endpoint endpoint, @Nullable ServerSocketChannel socket) {
    this.endpoint = endpoint;
    this.self = endpoint.self().name();
    this.switchboard = new Switchboard(endpoint);
    this.lobby = new Lobby(endpoint, switchboard, this::refused, this::settled);
    this.offers = new Offers(endpoint, lobby::admit, this::barred);
    switchboard.open(lobby, socket);
    if (endpoint.self().isOutboundOnly()) {
      endpoint.execute(offers::start);
    }
  }

  /**
   * Starts listening as the cluster's dealer.
   *
   * @throws IllegalArgumentException if the key is not the dealer's
   * @throws java.io.UncheckedIOException if the port is taken
   */
  public static JobListener listen(Cluster cluster, MemberKey key, NetworkOptions options) {
    return open(cluster, key, options, null);
  }

  /** Listens on a socket that is already bound, and closes it with this listener. */
  public static JobListener listen(
      Cluster cluster, MemberKey key, NetworkOptions options, ServerSocketChannel socket) {
    return open(cluster, key, options, socket);
  }

  private static JobListener open(
      Cluster cluster,
      MemberKey key,
      NetworkOptions options,
      @Nullable ServerSocketChannel socket) {
    if (!cluster.member(key.name()).isDealer()) {
      throw new IllegalArgumentException(
          "%s is a party, and only the dealer serves jobs; this cluster's is %s"
              .formatted(key.name(), cluster.dealer().orElse("missing")));
    }
    Endpoint endpoint = new Endpoint(cluster, key, options, ClusterTls.fastestProvider());
    try {
      return new JobListener(endpoint, socket);
    } catch (RuntimeException e) {
      endpoint.release();
      throw e;
    }
  }

  /**
   * Waits until all the parties of some job have connected.
   *
   * @throws CancellationException if the listener is closed or the thread is interrupted
   * @throws PeerException if it calls the parties, and its proxy refuses that
   */
  public synchronized Accepted accept() {
    while (ready.isEmpty() || closed) {
      pause(Long.MAX_VALUE);
    }
    return ready.remove();
  }

  /**
   * Like {@link #accept}, for a dealer that expects one job and must not wait for ever.
   *
   * @throws PeerException at the connect time-out, or if all parties came and could not start
   */
  public Accepted acceptInTime() {
    Duration timeout = endpoint.options().connectTimeout();
    long deadline = System.nanoTime() + timeout.toNanos();
    Failure earlier;
    synchronized (this) {
      while (ready.isEmpty() && deadline - System.nanoTime() > 0) {
        long left = deadline - System.nanoTime();
        if (allCameInVain && left > PARTING_NANOS) {
          deadline -= left - PARTING_NANOS;
        }
        pause(deadline - System.nanoTime());
      }
      earlier = falseStart;
      boolean hopeless = allCameInVain;
      falseStart = null;
      allCameInVain = false;
      cameInVain.clear();
      if (!ready.isEmpty() || closed) {
        return accept();
      }
      if (hopeless && earlier != null) {
        throw earlier.toException();
      }
    }
    List<String> awaited = awaited();
    String message =
        "%s did not %s within %s"
            .formatted(
                String.join(" and ", awaited),
                awaited.size() > 1 ? "all connect" : "connect",
                Durations.seconds(timeout));
    if (switchboard.sawUnknownCertificate()) {
      message += "; " + self + " refused a certificate that is not in its cluster file";
    }
    if (earlier != null) {
      throw new PeerException(earlier.culprit(), message + "; before that, " + earlier.message());
    }
    throw new PeerException(awaited.isEmpty() ? self : awaited.get(0), message);
  }

  /** Whom a job that is forming lacks, or all parties if there is none. */
  private List<String> awaited() {
    CompletableFuture<List<String>> answer = new CompletableFuture<>();
    List<String> all = endpoint.cluster().parties();
    Runnable look =
        () ->
            answer.complete(
                lobby.forming().stream().findAny().map(TlsCommunicator::awaited).orElse(all));
    return endpoint.execute(look) ? answer.join() : all;
  }

  @SuppressWarnings("WaitNotInLoop") // Both callers loop.
  private synchronized void pause(long nanos) {
    if (closed) {
      throw new CancellationException(self + " has stopped listening");
    }
    if (bar != null) {
      throw bar.toException();
    }
    try {
      TimeUnit.NANOSECONDS.timedWait(this, nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException(self + " was interrupted while it waited for a job");
    }
  }

  /** Frees the port and fails the jobs not yet accepted. Accepted ones run on. */
  @Override
  public void close() {
    List<Accepted> unclaimed;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      unclaimed = List.copyOf(ready);
      ready.clear();
      notifyAll();
    }

    CompletableFuture<List<TlsCommunicator>> incomplete = new CompletableFuture<>();
    endpoint.execute(
        () -> {
          switchboard.closeDesk();
          offers.stop();
          incomplete.complete(lobby.forming());
        });
    incomplete.join().forEach(JobListener::turnAway);
    unclaimed.forEach(job -> turnAway(job.communicator()));
    endpoint.release();
  }

  private static void turnAway(Communicator communicator) {
    communicator.abort("it is shutting down");
    communicator.close();
  }

  private synchronized void refused(Failure reason) {
    LOG.warn("{}", Failure.printable(reason.message()));
    falseStart = reason;
  }

  private synchronized void barred(Failure reason) {
    bar = reason;
    notifyAll();
  }

  private synchronized void settled(TlsCommunicator mesh) {
    if (closed) {
      mesh.abort("it is shutting down");
    } else if (mesh.isReady()) {
      mesh.claimEndpoint();
      ready.add(new Accepted(mesh.job(), mesh));
      notifyAll();
    } else {
      Failure failure = mesh.failure().orElseThrow();
      LOG.info("job '{}' did not start: {}", mesh.job().id(), failure.message());
      falseStart = failure;
      List<String> absent = mesh.absent();
      mesh.members().stream().filter(name -> !absent.contains(name)).forEach(cameInVain::add);
      if (failure.equals(Failure.withdrew(failure.culprit()))) {
        // It may have told only the other parties.
        cameInVain.add(failure.culprit());
      }
      allCameInVain = lobby.forming().isEmpty() && cameInVain.containsAll(mesh.members());
      notifyAll();
    }
  }
}
