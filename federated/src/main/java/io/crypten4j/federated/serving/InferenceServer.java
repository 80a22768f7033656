package io.crypten4j.federated.serving;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.FailingSession;
import io.crypten4j.core.stock.Stock;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.AttestedServer;
import io.crypten4j.nn.onnx.OnnxModel;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * One server of a private inference service. Every party of the roster runs one, and exactly one of
 * them has the model. No server sees a query or an answer unless all collude, or one does with the
 * dealer.
 */
public final class InferenceServer implements AutoCloseable {
  private record Offer(OnnxModel model, Terms terms) {}

  private final Session mpc;
  private final Terms terms;
  private final QueryQueue queue;
  private final Ordering ordering;
  private final BatchRunner runner;
  private final Stock stock;
  private final AttestedServer host;
  private final CompletableFuture<String> ended = new CompletableFuture<>();

  private InferenceServer(
      Session mpc, Roster roster, MemberKey key, ServerOptions options, @Nullable Offer offer) {
    this.mpc = mpc;
    Party owner = owner(mpc, offer != null);
    byte[] offered = mpc.revealFrom(owner, () -> own(offer).terms().bytes().toByteArray());
    terms = Terms.parse(offered, owner.name());
    OnnxModel model = OnnxModel.secretFrom(owner, () -> own(offer).model());
    mpc.sync();
    Party first = mpc.party(roster.cluster().parties().get(0));
    int maxValues = terms.message().getMaxValues();
    queue = new QueryQueue(options, first.isSelf());
    ordering = new Ordering(first, queue, options.batchSize(), maxValues);
    stock =
        Stock.of(
            mpc,
            AllToAll.revealText(mpc, Long.toString(options.stockBytes())).stream()
                .mapToLong(Long::parseLong)
                .min()
                .orElseThrow());
    runner = new BatchRunner(mpc, model, terms, queue);
    host =
        AttestedServer.start(
            roster,
            key,
            terms.attestedJob(),
            ServingMessages.messageBytes(maxValues),
            new QueryService(terms, queue, roster.clients()));
  }

  /** Starts the server that owns the model. It returns once clients can connect. */
  public static InferenceServer start(
      Roster roster, MemberKey key, ServedModel served, ServerOptions options) {
    OnnxModel model = OnnxModel.read(served.file());
    return join(
        roster, key, options, new Offer(model, Terms.of(served, model, key.name(), options)));
  }

  /** Starts a server that has no model. It learns the graph and the terms from the owner. */
  public static InferenceServer start(Roster roster, MemberKey key, ServerOptions options) {
    return join(roster, key, options, null);
  }

  private static InferenceServer join(
      Roster roster, MemberKey key, ServerOptions options, @Nullable Offer offer) {
    for (String party : roster.cluster().parties()) {
      if (!roster.servers().contains(party)) {
        throw new IllegalArgumentException("the roster gives " + party + " no port for clients");
      }
    }
    Session mpc = Session.connect(roster.cluster(), key, options.job(), options.settings());
    try {
      InferenceServer server = new InferenceServer(mpc, roster, key, options, offer);
      new Thread(server::serve, "crypten-serve-" + key.name()).start();
      return server;
    } catch (RuntimeException e) {
      mpc.abort();
      throw e;
    }
  }

  private static Offer own(@Nullable Offer offer) {
    return Objects.requireNonNull(offer);
  }

  private static Party owner(Session mpc, boolean here) {
    List<Party> owners = AllToAll.revealWho(mpc, here);
    if (owners.size() != 1) {
      IllegalArgumentException refusal =
          new IllegalArgumentException(
              "exactly one server must have the model, but "
                  + (owners.isEmpty() ? "none does" : owners + " do"));
      FailingSession.closeAfter(mpc, refusal);
      throw refusal;
    }
    return owners.get(0);
  }

  private void serve() {
    try {
      try {
        while (ordering.stoppedBy().isEmpty()) {
          List<Query> batch = ordering.nextBatch();
          // A pause without queries must not use up the stock.
          if (!batch.isEmpty()) {
            stock.use(
                () -> {
                  runner.run(batch);
                  return batch;
                });
          }
        }
        queue.end(ordering.stoppedBy().orElseThrow());
        mpc.close();
      } catch (InterruptedException | RuntimeException | Error e) {
        queue.end(e instanceof PeerException failure ? failure.peer() : mpc.self().name());
        mpc.abort();
        throw e;
      } finally {
        host.close();
      }
      ended.complete(ordering.stoppedBy().orElseThrow());
    } catch (InterruptedException | RuntimeException | Error e) {
      ended.completeExceptionally(e);
    }
  }

  /**
   * The hash of the terms that the servers attest: the job, protocol, precision, inputs, ranges,
   * limits and the model without its weights. A client can demand it.
   */
  public String fingerprint() {
    return terms.fingerprint();
  }

  /** What the servers have spent so far. */
  public Cost cost() {
    return mpc.cost();
  }

  /**
   * Waits until some server is closed, and gives its name.
   *
   * @throws PeerException if a member failed instead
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

  /** Ends the service at every server after the current batch. Waiting clients are told. */
  @Override
  public void close() {
    ordering.stop();
    ended.exceptionally(failure -> "").join();
  }
}
