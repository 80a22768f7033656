package io.crypten4j.core.keeper;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** One request, from its submission to its result. */
final class Request {
  final String type;
  final Object input;
  final CompletableFuture<Object> result = new CompletableFuture<>();
  final long submittedNanos = System.nanoTime();

  /** What callers chain to the result must not hold up the session's thread. */
  private final Executor delivery;

  private final AtomicBoolean decided = new AtomicBoolean();

  Request(String type, Object input, Executor delivery) {
    this.type = type;
    this.input = input;
    this.delivery = delivery;
  }

  void answer(Object value) {
    decide(() -> result.complete(value));
  }

  void fail(RuntimeException failure) {
    decide(() -> result.completeExceptionally(failure));
  }

  private void decide(Runnable completion) {
    if (decided.compareAndSet(false, true)) {
      delivery.execute(completion);
    }
  }
}
