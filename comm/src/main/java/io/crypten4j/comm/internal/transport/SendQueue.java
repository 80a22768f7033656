package io.crypten4j.comm.internal.transport;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Holds a link's frames until the peer's window and the socket have room for them. */
final class SendQueue {
  /** A data frame and what it takes from the window, or the goodbye, which takes nothing. */
  private record Frame(ByteBuf bytes, int charge) {}

  private final Endpoint endpoint;
  private final @Nullable Shaper shaper;
  private final Runnable pump = this::pump;

  // Guarded by this.
  private final Queue<Frame> delayed = new ArrayDeque<>();
  private final Queue<Frame> due = new ArrayDeque<>();
  private long queued;
  private long onWire;
  private long credit = Frames.WINDOW_BYTES;
  private long awaitedBacklog = -1;
  private boolean scheduled;
  private boolean discarded;

  // Event loop only.
  private @Nullable Connection connection;
  private boolean saidGoodbye;

  SendQueue(Endpoint endpoint) {
    this.endpoint = endpoint;
    this.shaper = Shaper.of(endpoint);
  }

  synchronized void add(ByteBuf bytes, int charge) {
    if (discarded) {
      bytes.release();
      return;
    }
    Frame frame = new Frame(bytes, charge);
    queued += charge;
    if (shaper == null) {
      due.add(frame);
      schedule();
    } else {
      delayed.add(frame);
      shaper.transmit(bytes.readableBytes(), () -> depart(charge), this::arrive);
    }
  }

  /**
   * What is on an imitated wire is no backlog, or the delay would limit throughput. Like a real
   * one, though, that wire holds no more than the peer has room for.
   */
  synchronized long backlog() {
    return discarded ? 0 : queued - Math.min(onWire, credit);
  }

  synchronized void awaitBacklog(long maxBytes, Runnable check) throws InterruptedException {
    try {
      awaitedBacklog = maxBytes;
      check.run();
      while (backlog() > maxBytes && !discarded) {
        wait();
        check.run();
      }
    } finally {
      awaitedBacklog = -1;
    }
  }

  synchronized void wake() {
    notifyAll();
  }

  /** Has the event loop write what it can. */
  synchronized void schedule() {
    if (!scheduled && !due.isEmpty()) {
      scheduled = true;
      endpoint.execute(pump);
    }
  }

  /** Drops all frames, now and from now on. */
  synchronized void discard() {
    discarded = true;
    due.addAll(delayed);
    due.forEach(frame -> frame.bytes().release());
    due.clear();
    delayed.clear();
    if (shaper != null) {
      shaper.stop();
    }
    notifyAll();
  }

  void attach(Connection established) {
    connection = established;
  }

  synchronized void credit(long bytes) {
    credit += bytes;
    wakeIfDrained();
    schedule();
  }

  boolean saidGoodbye() {
    return saidGoodbye;
  }

  private synchronized void arrive() {
    Frame frame = delayed.poll();
    if (frame != null) {
      onWire -= frame.charge();
      due.add(frame);
      schedule();
    }
  }

  private synchronized void depart(int charge) {
    onWire += charge;
    wakeIfDrained();
  }

  private synchronized void wakeIfDrained() {
    if (backlog() <= awaitedBacklog) {
      notifyAll();
    }
  }

  /** One frame a turn, so that the loop also reads, and serves the other links. */
  private void pump() {
    Connection open = connection;
    Frame frame;
    synchronized (this) {
      scheduled = false;
      frame = due.peek();
      if (open == null
          || frame == null
          || frame.charge() > credit
          || !open.channel().isWritable()) {
        return;
      }
      due.remove();
      queued -= frame.charge();
      credit -= frame.charge();
      wakeIfDrained();
    }
    saidGoodbye = frame.charge() == 0;
    open.write(frame.bytes());
    schedule();
  }
}
