package io.crypten4j.core.keeper;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The requests that wait, in their order. It outlasts sessions, and any thread may use it. */
final class RequestQueue {
  private final int capacity;
  private final Set<Request> waiting = new LinkedHashSet<>();
  private final Set<Request> unfinished = ConcurrentHashMap.newKeySet();

  /** Its threads end by themselves, so it needs no closing. */
  private final Executor delivery =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          1,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          task -> Supervisor.daemon("crypten-keeper-results", task));

  private @Nullable Supplier<RuntimeException> refusal;

  RequestQueue(int capacity) {
    this.capacity = capacity;
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  synchronized Request add(String type, Object input) {
    if (refusal != null) {
      throw refusal.get();
    }
    if (waiting.size() >= capacity) {
      throw new RejectedExecutionException(
          "the queue is full with %d requests; ask again later, or raise KeeperOptions.withQueueLength"
              .formatted(capacity));
    }
    Request request = new Request(type, input, delivery);
    waiting.add(request);
    unfinished.add(request);
    // A request that its caller has cancelled or timed out gives up its place.
    request.result.whenComplete(
        (value, failure) -> {
          remove(request);
          unfinished.remove(request);
        });
    notifyAll();
    return request;
  }

  /** The oldest request, if there is one by then. It keeps its place until it is removed. */
  @SuppressWarnings("WaitNotInLoop") // Waking early only makes an idle turn come sooner.
  synchronized @Nullable Request first(Duration patience) throws InterruptedException {
    if (waiting.isEmpty() && refusal == null) {
      wait(patience.toMillis());
    }
    return waiting.stream().filter(request -> !request.result.isDone()).findFirst().orElse(null);
  }

  synchronized void remove(Request request) {
    waiting.remove(request);
  }

  synchronized int size() {
    return waiting.size();
  }

  /** Takes no more requests, and throws this at those who bring one. */
  synchronized void refuse(Supplier<RuntimeException> reason) {
    refusal = reason;
    notifyAll();
  }

  synchronized void fail(Predicate<Request> which, Supplier<RuntimeException> reason) {
    for (Request request : waiting.stream().filter(which).toList()) {
      waiting.remove(request);
      request.fail(reason.get());
    }
  }

  /** Waits until the results that have been decided are in their futures. */
  void awaitDelivery() {
    CompletableFuture.allOf(
            unfinished.stream().map(request -> request.result).toArray(CompletableFuture<?>[]::new))
        .exceptionally(failure -> null)
        .join();
  }
}
