package io.crypten4j.core.internal.engine;

import io.crypten4j.comm.Link;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;

/**
 * The dealer's answer to a request that was made ahead, as this party keeps it until a step needs
 * it. It is read once.
 */
public final class Delivery implements WordSource {
  private final Request request;
  private final DealerLine line;
  private final CompletableFuture<ArrayDeque<long[]>> chunks = new CompletableFuture<>();

  Delivery(Request request, DealerLine line) {
    this.request = request;
    this.line = line;
  }

  Request request() {
    return request;
  }

  /**
   * The number of the streams that hide it, in place of that which the step would have asked for.
   */
  public long id() {
    return request.arguments()[0];
  }

  /** Each chunk follows its length, and a length of zero ends them. */
  void receive(Link dealer) {
    ArrayDeque<long[]> received = new ArrayDeque<>();
    long[] length = new long[1];
    long left = request.words();
    for (dealer.receive(length, 0, 1); length[0] != 0; dealer.receive(length, 0, 1)) {
      if (length[0] < 0 || length[0] > left) {
        throw new PeerException(dealer.peer(), dealer.peer() + " sent more than was asked for");
      }
      left -= length[0];
      long[] chunk = new long[(int) length[0]];
      dealer.receive(chunk, 0, chunk.length);
      received.add(chunk);
    }
    chunks.complete(received);
  }

  void fail(Throwable cause) {
    chunks.completeExceptionally(cause);
  }

  @Override
  public void next(long[] into, int count) {
    if (count > 0) {
      System.arraycopy(line.await(chunks).remove(), 0, into, 0, count);
    }
  }
}
