package io.crypten4j.federated.serving;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.Cost;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.AttestedServer;
import io.crypten4j.federated.internal.RosterWatch;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server of a private inference service. Every party of the roster runs one, and exactly one of
 * them has the model. No server sees a query or an answer unless all collude, or one does with the
 * dealer. If another member dies, this one waits for its return, and tells clients to ask again.
 */
public final class InferenceServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(InferenceServer.class);

  private final String name;
  private final Terms terms;
  private final @Nullable Meter meter;
  private final ServiceLoop loop;
  private final QueryService service;
  private final ServiceAudit audit;
  private final AttestedServer host;
  private final CompletableFuture<String> ended = new CompletableFuture<>();

  // Guarded by this.
  private Roster roster;
  private @Nullable RosterWatch watch;

  private InferenceServer(SessionOpener opener, ServingSession first) {
    Ownership owned = opener.owned();
    roster = opener.roster();
    name = opener.key().name();
    terms = first.agreement().terms();
    audit =
        ServiceAudit.of(opener.options().settings().audit(), name, roster, opener.options().job());
    audit.agreed(terms);
    audit.clients(roster, roster.clients());
    meter = owned == null ? null : owned.meter();
    QueryQueue queue = new QueryQueue(opener.options(), first.mpc().party(0).isSelf());
    loop = new ServiceLoop(opener, first, queue, meter);
    service = new QueryService(terms, queue, roster, meter, loop::stop);
    host =
        AttestedServer.start(
            roster,
            opener.key(),
            terms.attestedJob(),
            ServingMessages.messageBytes(terms.message().getMaxValues()),
            service);
  }

  /**
   * Starts the server that owns the model. It returns once clients can connect.
   *
   * @throws IllegalArgumentException if the other servers still serve another model or other terms
   */
  public static InferenceServer start(
      Roster roster, MemberKey key, ServedModel served, ServerOptions options) {
    Path quotaFile =
        Objects.requireNonNullElseGet(served.quotaFile(), () -> Ownership.usualQuotaFile(key));
    return join(roster, key, options, Ownership.of(served, key, options, quotaFile));
  }

  /** Starts a server that has no model. It learns the graph and the terms from the owner. */
  public static InferenceServer start(Roster roster, MemberKey key, ServerOptions options) {
    return join(roster, key, options, null);
  }

  static InferenceServer join(
      Roster roster, MemberKey key, ServerOptions options, @Nullable Ownership owned) {
    for (String party : roster.cluster().parties()) {
      if (!roster.servers().contains(party)) {
        throw new IllegalArgumentException("the roster gives " + party + " no port for clients");
      }
    }
    SessionOpener opener = new SessionOpener(roster, key, options, owned);
    ServingSession first = opener.first();
    try {
      InferenceServer server = new InferenceServer(opener, first);
      new Thread(server::serve, "crypten-serve-" + key.name()).start();
      return server;
    } catch (RuntimeException e) {
      first.mpc().abort();
      throw e;
    }
  }

  private void serve() {
    try {
      String stoppedBy;
      try {
        stoppedBy = loop.run();
      } finally {
        host.close();
      }
      ended.complete(stoppedBy);
    } catch (InterruptedException | RuntimeException | Error e) {
      ended.completeExceptionally(e);
    }
  }

  /**
   * Serves this roster's clients from now on. Any others lose their connections, their waiting
   * queries and their uncollected answers. A client is answered only if every server lists it.
   *
   * @throws IllegalArgumentException if it has other members; nothing changes then
   */
  public synchronized void setRoster(Roster next) {
    if (!next.membersFingerprint().equals(roster.membersFingerprint())) {
      throw new IllegalArgumentException(
          "the roster has other members than the service; only its clients can change while it runs");
    }
    audit.clients(next, next.clients());
    service.admit(next);
    host.admit(next);
    logMissing(roster, next, "{} no longer serves {}");
    logMissing(next, roster, "{} now serves {}");
    roster = next;
  }

  private void logMissing(Roster from, Roster in, String message) {
    Set<ClientCard> others = in.clients().stream().map(in::client).collect(Collectors.toSet());
    from.clients().stream()
        .map(from::client)
        .filter(card -> !others.contains(card))
        .forEach(card -> LOG.info(message, name, card));
  }

  /**
   * Calls {@link #setRoster} within about a second of each change of this file, until the service
   * ends. A file that is missing or cannot be used is logged, and changes nothing.
   */
  @SuppressWarnings("FutureReturnValueIgnored")
  public synchronized void followRoster(Path file) {
    if (watch != null) {
      watch.close();
    }
    RosterWatch started = RosterWatch.start(file, this::setRoster);
    watch = started;
    ended.whenComplete((server, failure) -> started.close());
  }

  /**
   * Sets how many rows one client may have answered in all, those used so far included, in place of
   * the quota in the terms. It is kept in the {@link QuotaFile}.
   *
   * @throws IllegalStateException if this server is not the owner's
   */
  public void setQuota(String client, long rows) {
    if (meter == null) {
      throw new IllegalStateException("the quotas are kept by " + terms.message().getOwner());
    }
    meter.store().setLimit(client, rows);
  }

  /**
   * The hash of the terms that the servers attest: the job, protocol, precision, inputs, ranges,
   * limits, quota and the model without its weights. A client can demand it.
   */
  public String fingerprint() {
    return terms.fingerprint();
  }

  /** What the servers have spent since this one started. */
  public Cost cost() {
    return loop.cost();
  }

  /**
   * Waits until some server is closed, and gives its name. It throws this server's own failure, and
   * outlasts those of other members.
   */
  public String await() {
    try {
      return ended.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new CancellationException("the server was interrupted");
    }
  }

  /**
   * Ends the service at every member that is there, after the current batch. Waiting clients are
   * told.
   */
  @Override
  public void close() {
    loop.stop(name);
    ended.exceptionally(failure -> "").join();
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  void whenFailed(Runnable action) {
    ended.whenComplete(
        (server, failure) -> {
          if (failure != null) {
            action.run();
          }
        });
  }
}
