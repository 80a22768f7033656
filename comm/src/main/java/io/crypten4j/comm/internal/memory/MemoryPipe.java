package io.crypten4j.comm.internal.memory;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** One direction of an in-memory link: a queue of {@code long[]} and {@code byte[]} messages. */
final class MemoryPipe {
  /** As on a real network, less than this waits for a flush, so a missing flush shows in tests. */
  private static final int AUTO_FLUSH_BYTES = 128 << 10;

  private static final int OVERHEAD_BYTES = 8;

  private final ArrayDeque<Object> messages = new ArrayDeque<>();
  private volatile int unflushed;
  private long unflushedBytes;
  private long queuedBytes;
  private boolean senderClosed;
  private boolean receiverClosed;

  synchronized void add(Object message) {
    if (receiverClosed) {
      return;
    }
    messages.add(message);
    unflushed = unflushed + 1;
    unflushedBytes += size(message);
    queuedBytes += size(message);
    if (unflushedBytes >= AUTO_FLUSH_BYTES) {
      flush();
    }
  }

  void flush() {
    if (unflushed > 0) {
      synchronized (this) {
        unflushed = 0;
        unflushedBytes = 0;
        notifyAll();
      }
    }
  }

  /** Returns null once the sender has closed and nothing is left. */
  synchronized @Nullable Object take(Runnable check) throws InterruptedException {
    check.run();
    while (messages.size() <= unflushed) {
      if (senderClosed) {
        return null;
      }
      wait();
      check.run();
    }
    Object message = messages.remove();
    queuedBytes -= size(message);
    notifyAll();
    return message;
  }

  synchronized void awaitBacklog(long maxBytes, Runnable check) throws InterruptedException {
    check.run();
    while (queuedBytes > maxBytes && !receiverClosed) {
      flush();
      wait();
      check.run();
    }
  }

  synchronized void closeSender() {
    flush();
    senderClosed = true;
    notifyAll();
  }

  synchronized void closeReceiver() {
    receiverClosed = true;
    messages.clear();
    notifyAll();
  }

  synchronized void wake() {
    notifyAll();
  }

  private static long size(Object message) {
    return OVERHEAD_BYTES
        + (message instanceof long[] words ? 8L * words.length : ((byte[]) message).length);
  }
}
