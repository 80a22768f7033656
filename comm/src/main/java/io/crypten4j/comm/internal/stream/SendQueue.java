package io.crypten4j.comm.internal.stream;

import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.internal.transport.Connection;
import io.crypten4j.comm.internal.transport.Endpoint;
import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Holds a link's frames until the peer's window and the socket have room, and until they arrive.
 */
public final class SendQueue {
  /** A data frame and what it takes from the window, or the goodbye, which takes nothing. */
  private record Frame(ByteBuf bytes, int charge) {}

  private final Endpoint endpoint;
  private final @Nullable Shaper shaper;
  private final Runnable pump = this::pump;

  // Guarded by this.
  private final Queue<Frame> delayed = new ArrayDeque<>();
  private final Queue<Frame> due = new ArrayDeque<>();
  private final SentFrames sent = new SentFrames();
  private long queued;
  private long onWire;
  private long consumed;
  private long awaitedBacklog = -1;
  private boolean scheduled;
  private boolean discarded;

  // Event loop only.
  private @Nullable Connection connection;
  private boolean saidGoodbye;

  public SendQueue(Endpoint endpoint) {
    this.endpoint = endpoint;
    this.shaper = Shaper.of(endpoint);
  }

  /** Queues a goodbye behind all data. */
  public void addGoodbye() {
    add(Frames.encode(Endpoint.ALLOCATOR, Frames.GOODBYE), 0);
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
  public synchronized long backlog() {
    return discarded ? 0 : queued - Math.min(onWire, credit());
  }

  public synchronized void awaitBacklog(long maxBytes, Runnable check) throws InterruptedException {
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

  public synchronized void wake() {
    notifyAll();
  }

  /** Has the event loop write what it can. */
  public synchronized void schedule() {
    if (!scheduled && (!due.isEmpty() || sent.owesAny())) {
      scheduled = true;
      endpoint.execute(pump);
    }
  }

  /** Drops all frames, now and from now on. */
  public synchronized void discard() {
    discarded = true;
    due.addAll(delayed);
    due.forEach(frame -> frame.bytes().release());
    due.clear();
    delayed.clear();
    sent.release();
    if (shaper != null) {
      shaper.stop();
    }
    notifyAll();
  }

  /** Writes nothing until {@link #resume}. */
  public void pause() {
    connection = null;
  }

  /** Goes on over the connection, from the position up to which the peer has the data. */
  public synchronized void resume(Connection next, long received) throws ProtocolException {
    if (discarded) {
      return;
    }
    sent.rewind(received);
    connection = next;
    if (saidGoodbye && due.isEmpty()) {
      due.add(new Frame(Frames.encode(Endpoint.ALLOCATOR, Frames.GOODBYE), 0));
    }
    schedule();
  }

  /** Takes the peer's receipt. Credit never runs ahead of it, so at most a window is kept. */
  public synchronized void confirm(long received, long read) throws ProtocolException {
    if (discarded) {
      return;
    }
    if (read < consumed || read > received) {
      throw new ProtocolException("credit that does not fit the data");
    }
    sent.confirm(received);
    consumed = read;
    wakeIfDrained();
    schedule();
  }

  /** The position up to which data has been written to any connection. */
  public synchronized long sent() {
    return sent.sent();
  }

  /** Whether the peer has given a receipt for all of that. */
  public synchronized boolean isConfirmed() {
    return sent.isConfirmed();
  }

  public boolean saidGoodbye() {
    return saidGoodbye;
  }

  private synchronized long credit() {
    return consumed + Frames.WINDOW_BYTES - sent.sent();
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
    ByteBuf frame;
    synchronized (this) {
      scheduled = false;
      if (open == null || !open.channel().isWritable()) {
        return;
      }
      frame = sent.owesAny() ? sent.repeat() : takeDue();
    }
    if (frame != null) {
      open.write(frame);
      schedule();
    }
  }

  private synchronized @Nullable ByteBuf takeDue() {
    Frame frame = due.peek();
    if (frame == null || frame.charge() > credit()) {
      return null;
    }
    due.remove();
    if (frame.charge() == 0) {
      saidGoodbye = true;
      return frame.bytes();
    }
    queued -= frame.charge();
    ByteBuf view = sent.keep(frame.bytes());
    wakeIfDrained();
    return view;
  }
}
