package io.crypten4j.federated.serving;

import io.crypten4j.comm.Cluster;
import io.crypten4j.core.Dealer;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import io.crypten4j.nn.onnx.OnnxModel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * All members of a service in this JVM, to try a model out. One process then holds every share, so
 * its owner could read the queries.
 */
public final class LocalService implements AutoCloseable {
  private static final Executor NEW_THREAD = task -> new Thread(task, "crypten-member").start();

  private final List<InferenceServer> servers;
  private final CompletableFuture<Void> dealing;

  private LocalService(List<InferenceServer> servers, CompletableFuture<Void> dealing) {
    this.servers = servers;
    this.dealing = dealing;
  }

  /** Starts the roster's members. The first party owns the model. */
  public static LocalService start(LoopbackRoster local, ServedModel model, ServerOptions options) {
    Roster roster = local.roster();
    Cluster cluster = roster.cluster();
    String owner = cluster.parties().get(0);
    // A bad model is refused before any member waits for its owner.
    Terms.of(model, OnnxModel.read(model.file()), owner, options);
    CompletableFuture<Void> dealing =
        CompletableFuture.runAsync(
            () -> cluster.dealer().ifPresent(name -> deal(local, name, options)), NEW_THREAD);
    List<CompletableFuture<InferenceServer>> starting =
        cluster.parties().stream()
            .<Supplier<InferenceServer>>map(
                name ->
                    name.equals(owner)
                        ? () -> InferenceServer.start(roster, local.key(name), model, options)
                        : () -> InferenceServer.start(roster, local.key(name), options))
            .map(start -> CompletableFuture.supplyAsync(start, NEW_THREAD))
            .toList();
    try {
      return new LocalService(starting.stream().map(CompletableFuture::join).toList(), dealing);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private static void deal(LoopbackRoster local, String name, ServerOptions options) {
    try (Dealer dealer =
        Dealer.listen(local.roster().cluster(), local.key(name), options.settings())) {
      dealer.serveOne();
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
    // The servers report a dealer's failure.
    dealing.exceptionally(failure -> null).join();
  }
}
