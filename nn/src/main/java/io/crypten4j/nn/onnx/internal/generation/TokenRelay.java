package io.crypten4j.nn.onnx.internal.generation;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;

/**
 * Hands tokens to a listener in order, on a thread of its own. If the steps waited for the
 * listener, their pace would show the other parties where the text ended.
 */
public final class TokenRelay implements LongConsumer, AutoCloseable {
  private final LongConsumer listener;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(work -> new Thread(work, "crypten-tokens"));
  private CompletableFuture<?> delivered = CompletableFuture.completedFuture(true);

  public TokenRelay(LongConsumer listener) {
    this.listener = listener;
  }

  /** A listener that has thrown gets no more. */
  @Override
  public void accept(long token) {
    delivered = delivered.thenRunAsync(() -> listener.accept(token), thread);
  }

  /** Waits until the listener has had every token, and throws what it threw. */
  @Override
  public void close() {
    try {
      delivered.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new CompletionException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while the listener took its tokens");
    } finally {
      thread.shutdownNow();
    }
  }
}
