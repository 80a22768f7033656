package io.crypten4j.federated.serving;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Cost;
import io.crypten4j.core.TrafficLimitException;
import io.crypten4j.core.spi.CostReading;
import io.crypten4j.federated.internal.wire.ServingOffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server's thread: it serves a session until that fails, and then waits for the next. */
final class ServiceLoop {
  private static final Logger LOG = LoggerFactory.getLogger(InferenceServer.class);

  private final SessionOpener opener;
  private final QueryQueue queue;
  private final @Nullable Meter meter;
  private final ServingOffer offer;
  private long spentBytes;

  // Guarded by this.
  private @Nullable ServingSession session;
  private Cost ofEarlierSessions =
      new CostReading(0, 0, 0, Duration.ZERO, Duration.ZERO, Duration.ZERO);
  private @Nullable String stopper;
  private @Nullable Thread waiting;

  ServiceLoop(SessionOpener opener, ServingSession first, QueryQueue queue, @Nullable Meter meter) {
    this.opener = opener;
    this.session = first;
    this.offer = first.agreement().offer();
    this.queue = queue;
    this.meter = meter;
  }

  /** Ends the service after the current batch, in the name of this server or another. */
  synchronized void stop(String server) {
    if (stopper == null) {
      stopper = server;
      if (waiting != null) {
        waiting.interrupt();
      }
    }
  }

  synchronized Cost cost() {
    Cost before = ofEarlierSessions;
    if (session == null) {
      return before;
    }
    Cost now = session.mpc().cost();
    return new CostReading(
        before.rounds() + now.rounds(),
        before.bytes() + now.bytes(),
        before.dealerBytes() + now.dealerBytes(),
        before.elapsed().plus(now.elapsed()),
        before.partyWait().plus(now.partyWait()),
        before.dealerWait().plus(now.dealerWait()));
  }

  /**
   * Gives the server that stopped the service. If this one fails, the others wait for its return.
   */
  String run() throws InterruptedException {
    try {
      while (true) {
        try {
          return serve(session());
        } catch (PeerException e) {
          queue.suspend(e.peer());
          abandon();
          if (stopWish().isEmpty()) {
            LOG.warn("{}; the service waits for its return", e.getMessage());
          }
        }
        if (!reopen()) {
          return leave(stopWish().orElseThrow(), Farewell.STOPPED);
        }
      }
    } catch (TrafficLimitException e) {
      // No return would mend this.
      abandon();
      leave(self(), Farewell.FAILED);
      throw e;
    } catch (InterruptedException | RuntimeException | Error e) {
      queue.suspend(self());
      abandon();
      throw e;
    }
  }

  private String serve(ServingSession current) throws InterruptedException {
    queue.resume();
    String stoppedBy = current.serve(queue, opener.options().batchSize(), meter, this::stopWish);
    stop(stoppedBy);
    queue.end(stoppedBy);
    current.mpc().close();
    return stoppedBy;
  }

  /** False if the service was stopped first. */
  private boolean reopen() throws InterruptedException {
    synchronized (this) {
      if (stopper != null) {
        return false;
      }
      waiting = Thread.currentThread();
    }
    try {
      replace(opener.after(offer, spentBytes, queue::suspend));
      LOG.info("all members are here again, and the service goes on");
      return true;
    } catch (InterruptedException | RuntimeException e) {
      // An interrupt surfaces in many forms.
      if (stopWish().isEmpty()) {
        throw e;
      }
      return false;
    } finally {
      synchronized (this) {
        waiting = null;
        Thread.interrupted();
      }
    }
  }

  private String leave(String stoppedBy, String how) {
    queue.end(stoppedBy);
    if (stoppedBy.equals(self())) {
      Farewell.toAll(opener.roster(), opener.key(), opener.options(), how);
    }
    return stoppedBy;
  }

  /** Lets go of the old shares of the weights before the new ones take as much memory. */
  private void abandon() {
    ServingSession failed;
    synchronized (this) {
      failed = session;
      ofEarlierSessions = cost();
      session = null;
    }
    if (failed != null) {
      spentBytes = failed.spentBytes();
      failed.mpc().abort();
    }
  }

  private synchronized void replace(ServingSession next) {
    session = next;
  }

  private synchronized ServingSession session() {
    return Objects.requireNonNull(session);
  }

  private synchronized Optional<String> stopWish() {
    return Optional.ofNullable(stopper);
  }

  private String self() {
    return opener.key().name();
  }
}
