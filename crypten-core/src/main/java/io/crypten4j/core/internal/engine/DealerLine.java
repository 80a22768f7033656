package io.crypten4j.core.internal.engine;

import io.crypten4j.comm.Link;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.internal.wire.Requests;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A party's line to the dealer. The parties that ask announce each window's requests. The dealer
 * starts its answer to every party with their digest, so that none reads words meant for another
 * program.
 */
public final class DealerLine implements WordSource {
  /** In place of a digest, which is odd: the parties' requests differ. */
  public static final long DISAGREEMENT = 2;

  public static final String DISAGREEMENT_MESSAGE =
      "the parties sent the dealer different requests";

  private static final long NO_REQUESTS = 0;

  private final @Nullable Link dealer;
  private final Peers peers;
  private final boolean asks;
  private long expected = NO_REQUESTS;

  /** Until it completes, another thread reads the link. */
  private CompletableFuture<Void> deliveries = CompletableFuture.allOf();

  private volatile long waitNanos;

  public DealerLine(@Nullable Link dealer, Peers peers, boolean asks) {
    this.dealer = dealer;
    this.peers = peers;
    this.asks = asks;
  }

  /** Without a dealer apart from the parties, the line stays silent. */
  public static DealerLine none(Peers peers) {
    return new DealerLine(null, peers, false);
  }

  public static long digest(Requests requests) {
    Digest digest = new Digest();
    for (Requests.Request request : requests.getRequestsList()) {
      digest.add(request.getKind());
      for (int i = 0; i < request.getArgumentsCount(); i++) {
        digest.add(request.getArguments(i));
      }
    }
    return digest.value() | 1;
  }

  long announce(Window window) {
    if (dealer == null) {
      return NO_REQUESTS;
    }
    List<Request> requests = new ArrayList<>();
    for (ArrayDeque<Step> round : window.rounds()) {
      for (Step step : round) {
        if (step.request() != null) {
          requests.add(step.request());
        }
      }
    }
    return requests.isEmpty() ? NO_REQUESTS : ask(requests, false);
  }

  private long ask(List<Request> requests, boolean ahead) {
    Requests.Builder batch = Requests.newBuilder().setAhead(ahead);
    for (Request request : requests) {
      Requests.Request.Builder message = Requests.Request.newBuilder().setKind(request.kind());
      for (long argument : request.arguments()) {
        message.addArguments(argument);
      }
      for (long word : request.own()) {
        message.addOwn(word);
      }
      batch.addRequests(message.build());
    }
    Requests built = batch.build();
    send(built);
    return digest(built);
  }

  /**
   * Asks for answers that no step needs yet. The step that it gives must run before any window that
   * is announced later.
   */
  Runnable order(List<Delivery> order) {
    long digest = ask(order.stream().map(Delivery::request).toList(), true);
    return () ->
        deliveries =
            deliveries
                .thenRunAsync(() -> receive(order, digest), DealerLine::startThread)
                .whenComplete(
                    (done, failure) -> {
                      if (failure != null) {
                        order.forEach(answer -> answer.fail(failure));
                      }
                    });
  }

  private static void startThread(Runnable task) {
    Thread thread = new Thread(task, "crypten-stock");
    thread.setDaemon(true);
    thread.start();
  }

  private void receive(List<Delivery> order, long digest) {
    Link link = Objects.requireNonNull(dealer);
    if (answeredDigest() != digest) {
      throw new PeerException(
          link.peer(), link.peer() + " sent a stock that was not ordered; the programs differ");
    }
    order.forEach(answer -> answer.receive(link));
  }

  /** Waits for all that was ordered ahead. */
  void awaitDeliveries() {
    await(deliveries);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the working thread writes it.
  <T> T await(CompletableFuture<T> arrival) {
    long start = System.nanoTime();
    try {
      return arrival.join();
    } catch (CompletionException e) {
      peers.confirm();
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      waitNanos += System.nanoTime() - start;
    }
  }

  /** Tells the dealer that the session is over, and whether its job failed. */
  public void finish(boolean failed) {
    send(Requests.newBuilder().setLast(true).setFailed(failed).build());
  }

  private void send(Requests requests) {
    if (dealer != null && asks) {
      dealer.send(requests.toByteArray());
      dealer.flush();
    }
  }

  void begin(long requestDigest) {
    expected = requestDigest;
  }

  void end() {
    awaitEarlierOrders();
    confirm();
  }

  private void awaitEarlierOrders() {
    if (expected != NO_REQUESTS) {
      awaitDeliveries();
    }
  }

  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the working thread writes it.
  public void next(long[] into, int count) {
    awaitEarlierOrders();
    long start = System.nanoTime();
    confirm();
    Objects.requireNonNull(dealer).receive(into, 0, count);
    waitNanos += System.nanoTime() - start;
  }

  private void confirm() {
    if (expected == NO_REQUESTS) {
      return;
    }
    Link link = Objects.requireNonNull(dealer);
    long answered = answeredDigest();
    if (answered != expected) {
      peers.confirm();
      throw new PeerException(
          link.peer(),
          answered == DISAGREEMENT
              ? link.peer() + " stopped: " + DISAGREEMENT_MESSAGE
              : link.peer() + " answered requests that were not made");
    }
    expected = NO_REQUESTS;
  }

  private long answeredDigest() {
    long[] word = new long[1];
    Objects.requireNonNull(dealer).receive(word, 0, 1);
    return word[0];
  }

  public long waitNanos() {
    return waitNanos;
  }
}
