package io.crypten4j.federated.serving;

import io.crypten4j.comm.DisagreementException;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.tls.JobListener;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.audit.JobAudit;
import io.crypten4j.federated.Roster;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The dealer of a private inference service. It outlasts the deaths of servers. */
public final class InferenceDealer {
  private static final Logger LOG = LoggerFactory.getLogger(InferenceDealer.class);

  private InferenceDealer() {}

  /**
   * Deals for one session after another, each with fresh keys, until a server stops the service.
   *
   * @throws PeerException if the servers do not come by the connect time-out, or end the service as
   *     failed
   * @throws java.util.concurrent.CancellationException if the thread is interrupted while it waits
   *     for them
   */
  public static void run(Roster roster, MemberKey key, Settings settings) {
    JobAudit.enterMembers(settings.audit(), key.name(), roster.cluster());
    if (roster.cluster().member(key.name()).isOutboundOnly()) {
      throw new IllegalArgumentException(
          key.name() + " is outbound only, but a service needs a dealer that its servers can call");
    }
    try (JobListener listener = JobListener.listen(roster.cluster(), key, settings.network())) {
      JobListener.Accepted next = first(listener, settings.network().connectTimeout());
      while (!endsTheService(next, settings)) {
        next = listener.accept();
      }
    }
  }

  private static JobListener.Accepted first(JobListener listener, Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (true) {
      try {
        return listener.acceptInTime();
      } catch (PeerException e) {
        if (e instanceof DisagreementException || deadline - System.nanoTime() <= 0) {
          throw e;
        }
      }
    }
  }

  private static boolean endsTheService(JobListener.Accepted accepted, Settings settings) {
    Optional<String> farewell = Farewell.in(accepted.job());
    if (farewell.isPresent()) {
      accepted.communicator().close();
      String server = accepted.job().members().get(0);
      if (farewell.get().equals(Farewell.FAILED)) {
        throw new PeerException(
            server, server + " ended the service as failed; its error says why");
      }
      return true;
    }
    JobAudit.of(settings.audit(), accepted.communicator().name(), List.of())
        .named(accepted.job().id())
        .agreed(accepted.job().terms());
    try {
      Dealer.serve(accepted.communicator(), settings);
      return true;
    } catch (PeerException e) {
      LOG.warn("{}; the dealer waits for the servers", e.getMessage());
      return false;
    }
  }
}
