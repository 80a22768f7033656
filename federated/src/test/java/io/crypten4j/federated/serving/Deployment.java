package io.crypten4j.federated.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Settings;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** A service's members in threads of this JVM, which can crash and return one at a time. */
final class Deployment implements AutoCloseable {
  static final String OWNER = "owner";
  static final String HELPER = "helper";
  static final String DEALER = "dealer";
  static final InputRange RANGE = new InputRange(-2, 3);

  private record Running(ThreadGroup threads, CompletableFuture<InferenceServer> server) {}

  final LoopbackRoster local;
  ServedModel model;
  ServerOptions options;

  private final Map<String, Running> servers = new HashMap<>();
  private final List<InferenceClient> clients = new ArrayList<>();
  private Thread dealer;
  private CompletableFuture<Void> dealing;

  /** The owner is the first server, except under three-party, where it is the one that deals. */
  Deployment(Path file, Protocol protocol) {
    local =
        LoopbackRoster.create(
            protocol == Protocol.THREE_PARTY
                ? List.of(HELPER, "other", OWNER)
                : List.of(OWNER, HELPER),
            protocol.hasDealer() ? DEALER : null,
            List.of("ann", "bob"));
    model = ServedModel.of(file).withRange(RANGE).withQuotaFile(file.resolveSibling("owner.quota"));
    options = ServerOptions.forJob("test").withSettings(Settings.defaults().withProtocol(protocol));
  }

  /** A service that answers -x for rows of two numbers. */
  static Deployment negating(Path folder, Protocol protocol) {
    return new Deployment(
        Models.operator(folder, "Neg", 1, Models.FLOAT, List.of(-1, 2)), protocol);
  }

  List<String> members() {
    return local.roster().cluster().members().stream().map(Member::name).toList();
  }

  Deployment startAll() {
    members().forEach(this::start);
    servers.keySet().forEach(this::server);
    return this;
  }

  void start(String name) {
    Roster roster = local.roster();
    MemberKey key = local.key(name);
    ServerOptions now = options;
    ServedModel served = model;
    if (name.equals(DEALER)) {
      dealing =
          CompletableFuture.runAsync(
              () -> InferenceDealer.run(roster, key, now.settings()),
              task -> {
                dealer = new Thread(task);
                dealer.start();
              });
      return;
    }
    ThreadGroup threads = new ThreadGroup(name);
    servers.put(
        name,
        new Running(
            threads,
            CompletableFuture.supplyAsync(
                () ->
                    name.equals(OWNER)
                        ? InferenceServer.start(roster, key, served, now)
                        : InferenceServer.start(roster, key, now),
                task -> new Thread(threads, task).start())));
  }

  /** Waits until it has started. */
  InferenceServer server(String name) {
    return servers.get(name).server().join();
  }

  /** Waits until the dealer has ended, and throws if it failed. */
  void awaitDealer() {
    dealing.join();
  }

  /** An interrupt ends a member without a word of stopping, as a fault of its own would. */
  void crash(String name) {
    if (name.equals(DEALER)) {
      dealer.interrupt();
      assertThatThrownBy(dealing::join).hasRootCauseInstanceOf(CancellationException.class);
      return;
    }
    InferenceServer server = server(name);
    ThreadGroup threads = servers.remove(name).threads();
    Thread.getAllStackTraces().keySet().stream()
        .filter(
            thread ->
                threads.equals(thread.getThreadGroup())
                    && thread.getName().startsWith("crypten-serve-"))
        .forEach(Thread::interrupt);
    assertThatThrownBy(server::await).isInstanceOf(RuntimeException.class);
  }

  InferenceClient client(String name) {
    return client(local.roster(), local.key(name));
  }

  InferenceClient client(Roster roster, MemberKey key) {
    InferenceClient client = InferenceClient.connect(roster, key, ClientOptions.forJob("test"));
    clients.add(client);
    return client;
  }

  void setRoster(Roster roster) {
    servers.keySet().forEach(name -> server(name).setRoster(roster));
  }

  static double[] ask(InferenceClient client, double[][] rows) {
    String input = client.ranges().keySet().iterator().next();
    return client.query(Map.of(input, PlainTensor.of(rows))).values().iterator().next().toDoubles();
  }

  /** Asks again for as long as it is told to. */
  static <T> T patiently(Supplier<T> query) {
    while (true) {
      try {
        return query.get();
      } catch (AskAgainException e) {
        assertThat(e).hasMessageContaining("ask again");
        pause();
      }
    }
  }

  static void pause() {
    LockSupport.parkNanos(20_000_000);
    assertThat(Thread.currentThread().isInterrupted()).as("the test has timed out").isFalse();
  }

  @Override
  public void close() {
    clients.forEach(InferenceClient::close);
    servers
        .values()
        .forEach(
            running ->
                running
                    .server()
                    .thenAccept(InferenceServer::close)
                    .exceptionally(failure -> null)
                    .join());
    if (dealer != null) {
      dealer.interrupt();
    }
  }
}
