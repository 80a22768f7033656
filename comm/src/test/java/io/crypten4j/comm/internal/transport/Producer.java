package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Link;
import io.crypten4j.comm.internal.frames.Frames;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Sends as fast as a backlog of one megabyte allows, on a thread of its own. */
final class Producer {
  static final long[] MEGABYTE = Members.random(2, 1 << 17);
  static final int MEGABYTES = 40;

  /** The backlog and the peer's window, which also covers whatever the sockets buffer. */
  static final int MAX_UNREAD = 1 + (Frames.WINDOW_BYTES >> 20);

  final CompletableFuture<Boolean> done;
  private final CompletableFuture<Thread> thread = new CompletableFuture<>();
  private final AtomicInteger sent = new AtomicInteger();

  Producer(Link link) {
    done =
        Members.start(
            () -> {
              thread.complete(Thread.currentThread());
              while (sent.get() < MEGABYTES) {
                link.send(MEGABYTE, 0, MEGABYTE.length);
                link.awaitBacklog(1 << 20);
                sent.incrementAndGet();
              }
              link.flush();
              return true;
            });
  }

  /** The megabytes that have been let through when the producer is next held back, or ends. */
  int sentOnceStopped() throws InterruptedException {
    while (!done.isDone() && !isHeldBack()) {
      Thread.sleep(1);
    }
    return sent.get();
  }

  /** The thread's state would not do: it also waits for the allocator's locks. */
  private boolean isHeldBack() {
    List<String> calls =
        Arrays.stream(thread.join().getStackTrace()).map(StackTraceElement::getMethodName).toList();
    return calls.contains("awaitBacklog") && calls.contains("wait");
  }
}
