package io.crypten4j.inspector;

import io.crypten4j.core.Party;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A simulated program that runs in the background under an inspector. */
final class PageRun implements AutoCloseable {
  private final CompletableFuture<Inspector> inspector = new CompletableFuture<>();
  private final CompletableFuture<Void> ended;

  /** The program is given the party that owns its inputs. */
  PageRun(Consumer<Party> program) {
    Runnable session =
        () ->
            Session.local(
                List.of("alice", "bob"),
                Settings.defaults().withProtocol(Protocol.SIMULATE),
                mpc -> {
                  inspector.complete(Inspector.attach(mpc));
                  program.accept(mpc.party("alice"));
                });
    ended = CompletableFuture.runAsync(session, task -> new Thread(task, "inspected").start());
  }

  Inspector inspector() {
    return inspector.orTimeout(Browser.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  @Override
  public void close() {
    inspector().close();
    // A program that is cut short may end with an exception.
    ended
        .exceptionally(cutShort -> null)
        .orTimeout(Browser.PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .join();
  }
}
