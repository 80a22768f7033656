package io.crypten4j.inspector;

import io.crypten4j.core.Party;
import java.net.URI;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A program under {@link Inspector#debug}, in the background. It can be restarted. */
final class DebugRun implements AutoCloseable {
  private final CompletableFuture<Server> server = new CompletableFuture<>();
  private final CompletableFuture<Supplier<RecordedRun>> current = new CompletableFuture<>();
  private final CompletableFuture<Void> ended;

  /** The program is given the party that owns its inputs. */
  DebugRun(String title, Consumer<Party> program) {
    Reruns reruns =
        new Reruns(
            Recorded.PARTIES,
            Recorded.SIMULATE,
            mpc -> program.accept(mpc.party(0)),
            InspectorOptions.defaults().withTitle(title));
    Runnable loop =
        () ->
            reruns.loop(
                run -> {
                  current.complete(run);
                  server.complete(Server.start(run));
                  return server.join();
                });
    ended = CompletableFuture.runAsync(loop, task -> new Thread(task, "inspected").start());
  }

  URI uri() {
    return server.join().uri();
  }

  Controls controls() {
    return current.join().get().controls();
  }

  @Override
  public void close() {
    server.join().close();
    controls().leave(OptionalInt.empty());
    ended.join();
  }
}
