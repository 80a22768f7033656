package io.crypten4j.federated.serving;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.PeerException;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * All members of a service in this JVM, to try a model out. One process then holds every share, so
 * its owner could read the queries. The rows are counted in memory, unless the model names a quota
 * file.
 */
public final class LocalService implements AutoCloseable {
  private static final Executor NEW_THREAD = task -> new Thread(task, "crypten-member").start();

  private static final long DEALER_MILLIS = 10_000;

  private final List<InferenceServer> servers;
  private final Thread dealer;

  private LocalService(List<InferenceServer> servers, Thread dealer) {
    this.servers = servers;
    this.dealer = dealer;
  }

  /** Starts the roster's members. The first party owns the model. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static LocalService start(LoopbackRoster local, ServedModel model, ServerOptions options) {
    Roster roster = local.roster();
    Cluster cluster = roster.cluster();
    String owner = cluster.parties().get(0);
    // A bad model is refused before any member waits for its owner.
    Ownership owned = Ownership.of(model, local.key(owner), options, model.quotaFile());
    CompletableFuture<Boolean> failed = new CompletableFuture<>();
    Thread dealer = new Thread(() -> deal(local, options), "crypten-member");
    dealer.setUncaughtExceptionHandler(
        (thread, failure) -> {
          // The servers say why a job failed.
          if (!(failure instanceof PeerException || failure instanceof CancellationException)) {
            LoggerFactory.getLogger(LocalService.class).error("the dealer has failed", failure);
          }
          failed.complete(true);
        });
    dealer.start();
    List<CompletableFuture<InferenceServer>> starting =
        cluster.parties().stream()
            .<Supplier<InferenceServer>>map(
                name ->
                    () ->
                        InferenceServer.join(
                            roster, local.key(name), options, name.equals(owner) ? owned : null))
            .map(start -> CompletableFuture.supplyAsync(start, NEW_THREAD))
            .toList();
    // Nobody would start a member of this JVM again, so the others must not wait for one.
    for (CompletableFuture<InferenceServer> member : starting) {
      member.thenAccept(server -> server.whenFailed(() -> failed.complete(true)));
      member.thenAcceptBothAsync(failed, (server, ignored) -> server.close(), NEW_THREAD);
    }
    try {
      return new LocalService(starting.stream().map(CompletableFuture::join).toList(), dealer);
    } catch (CompletionException e) {
      failed.complete(true);
      dealer.interrupt();
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private static void deal(LoopbackRoster local, ServerOptions options) {
    if (options.settings().protocol().hasDealer()) {
      local
          .roster()
          .cluster()
          .dealer()
          .ifPresent(
              name -> InferenceDealer.run(local.roster(), local.key(name), options.settings()));
    }
  }

  /** The servers, in the roster's order. */
  public List<InferenceServer> servers() {
    return servers;
  }

  /** Ends the service after the current batch, and waits for all members. */
  @Override
  public void close() {
    servers.forEach(InferenceServer::close);
    try {
      dealer.join(DEALER_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    // It still waits if no server was left to tell it.
    dealer.interrupt();
  }
}
