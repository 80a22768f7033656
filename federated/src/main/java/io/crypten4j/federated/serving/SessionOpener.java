package io.crypten4j.federated.serving;

import io.crypten4j.comm.DisagreementException;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.Backoff;
import io.crypten4j.core.Session;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.wire.ServingOffer;
import io.crypten4j.federated.internal.wire.ServingOpening;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets one server its sessions: the first within the time-out, and each later one however late. */
record SessionOpener(
    Roster roster, MemberKey key, ServerOptions options, @Nullable Ownership owned) {
  private static final Logger LOG = LoggerFactory.getLogger(InferenceServer.class);
  private static final Duration LONGEST_WAIT = Duration.ofDays(365);
  private static final Duration PAUSE = Duration.ofMillis(200);

  /**
   * This server may be the one that returns, so another's death meanwhile is no reason to give up.
   */
  ServingSession first() {
    NetworkOptions network = options.settings().network();
    Backoff backoff = new Backoff(PAUSE);
    long deadline = System.nanoTime() + network.connectTimeout().toNanos();
    while (true) {
      try {
        return open(network, opening());
      } catch (ServingAgreement.Refusal e) {
        if (!e.serviceLives && key.name().equals(roster.cluster().parties().get(0))) {
          Farewell.toDealer(roster, key, options, Farewell.FAILED);
        }
        throw e;
      } catch (PeerException e) {
        Duration left = Duration.ofNanos(deadline - System.nanoTime());
        if (e instanceof DisagreementException
            || left.compareTo(PAUSE.multipliedBy(2)) < 0
            || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        LOG.info("{} tries again: {}", key.name(), e.getMessage());
        network = network.withConnectTimeout(left).withGrace(Duration.ZERO);
        backoff.pause();
      }
    }
  }

  /**
   * Waits for members that fit what was served so far. It gives up only if the thread is
   * interrupted.
   *
   * @param missing is told whom each failed try blames
   */
  ServingSession after(ServingOffer served, long spentBytes, Consumer<String> missing)
      throws InterruptedException {
    NetworkOptions network =
        options.settings().network().withConnectTimeout(LONGEST_WAIT).withGrace(Duration.ZERO);
    ServingOpening.Builder opening = opening().setServed(served).setSpentBytes(spentBytes);
    Backoff backoff = new Backoff(PAUSE);
    while (!Thread.interrupted()) {
      try {
        return open(network, opening);
      } catch (PeerException | ServingAgreement.Refusal | UncheckedIOException e) {
        if (e instanceof PeerException failure && !failure.peer().equals(key.name())) {
          missing.accept(failure.peer());
        }
        String reason = String.valueOf(e.getMessage());
        if (!Thread.currentThread().isInterrupted() && backoff.isNews(reason)) {
          LOG.warn("{} goes on waiting: {}", key.name(), reason);
        }
        backoff.pause();
      }
    }
    throw new InterruptedException();
  }

  private ServingOpening.Builder opening() {
    ServingOpening.Builder opening =
        ServingOpening.newBuilder().setStockBytes(options.stockBytes());
    return owned == null ? opening : opening.setOffer(owned.offer());
  }

  private ServingSession open(NetworkOptions network, ServingOpening.Builder opening) {
    Session mpc =
        Session.connect(
            roster.cluster(), key, options.job(), options.settings().withNetwork(network));
    ServingAgreement agreement = null;
    try {
      agreement = ServingAgreement.reach(mpc, opening.build());
      return ServingSession.shareModel(mpc, agreement, owned);
    } catch (RuntimeException | Error e) {
      mpc.abort();
      if (e instanceof IllegalArgumentException && agreement != null && !agreement.resumed()) {
        Farewell.beforeServing(roster, key, options);
      }
      throw e;
    }
  }
}
