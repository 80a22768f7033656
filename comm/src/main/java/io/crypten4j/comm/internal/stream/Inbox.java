package io.crypten4j.comm.internal.stream;

import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.failure.JobState;
import io.crypten4j.comm.internal.frames.Frames;
import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Keeps a link's decrypted buffers, from which the receiving thread copies its messages. */
public final class Inbox {
  private static final int CREDIT_STEP_BYTES = Frames.WINDOW_BYTES / 8;
  private static final ByteBuffer NONE = ByteBuffer.allocate(0);

  /** Part of a frame. It may end anywhere, even inside a word. */
  private record Piece(ByteBuf owner, ByteBuffer bytes, int charge) {}

  private final JobState job;
  private final String peer;
  private final Runnable grantCredit;
  private final Queue<Piece> pieces = new ConcurrentLinkedQueue<>();

  /** The position up to which the peer has been granted its window anew. */
  private volatile long granted;

  private volatile @Nullable Thread waiter;
  private volatile boolean ended;

  // Event loop only.
  private long received;
  private boolean discarded;

  // Guarded by this.
  private @Nullable Piece current;
  private ByteBuffer view = NONE;
  private long consumed;

  public Inbox(JobState job, String peer, Runnable grantCredit) {
    this.job = job;
    this.peer = peer;
    this.grantCredit = grantCredit;
  }

  public void add(ByteBuf buffer, int index, int length, boolean endsFrame)
      throws ProtocolException {
    int charge = length + (endsFrame ? Frames.FRAME_CHARGE : 0);
    if (received + charge - granted > Frames.WINDOW_BYTES) {
      throw new ProtocolException("more data than it had been given room for");
    }
    if (discarded) {
      received += charge;
      grantUpTo(received);
      return;
    }
    ByteBuffer bytes = buffer.nioBuffer(index, length).order(ByteOrder.LITTLE_ENDIAN);
    pieces.add(new Piece(buffer.retain(), bytes, charge));
    received += charge;
  }

  /** The position up to which the peer's data has arrived. Event loop only. */
  public long received() {
    return received;
  }

  /** The position up to which it has been read, in steps. */
  public long consumed() {
    return granted;
  }

  /** The peer will send no more. */
  public void end() {
    ended = true;
    wake();
  }

  public void wake() {
    LockSupport.unpark(waiter);
  }

  /**
   * Counts all data as read, now and from now on, so that a peer that is closing too gets through
   * its own queue. Called once the job's check throws and the receiver has been woken, so the lock
   * is free.
   */
  public synchronized void discard() {
    discarded = true;
    releaseCurrent();
    for (Piece piece = pieces.poll(); piece != null; piece = pieces.poll()) {
      piece.owner().release();
    }
    grantUpTo(received);
  }

  public synchronized void receive(long[] into, int offset, int length) {
    int header = readHeader();
    if (header != length) {
      throw unexpected(header, Failure.words(length));
    }
    for (int done = 0; done < length; ) {
      ByteBuffer in = unread();
      int count = Math.min(length - done, in.remaining() / Long.BYTES);
      if (count == 0) {
        into[offset + done++] = readBytewise(Long.BYTES);
      } else {
        in.asLongBuffer().get(into, offset + done, count);
        in.position(in.position() + count * Long.BYTES);
        done += count;
      }
    }
  }

  public synchronized byte[] receive(int maxBytes) {
    int header = readHeader();
    int length = header & ~Frames.CONTROL_BIT;
    if (header >= 0 || length > maxBytes) {
      throw unexpected(header, Failure.controlUpTo(maxBytes));
    }
    byte[] message = new byte[length];
    for (int done = 0; done < length; ) {
      ByteBuffer in = unread();
      int count = Math.min(length - done, in.remaining());
      in.get(message, done, count);
      done += count;
    }
    return message;
  }

  private int readHeader() {
    job.check();
    ByteBuffer in = unread();
    return in.remaining() >= Integer.BYTES ? in.getInt() : (int) readBytewise(Integer.BYTES);
  }

  private long readBytewise(int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (unread().get() & 0xFFL) << (8 * i);
    }
    return value;
  }

  /** Waits for at least one byte. */
  private ByteBuffer unread() {
    if (!view.hasRemaining()) {
      releaseCurrent();
      grantUpTo(consumed);
      current = nextPiece();
      view = current.bytes();
    }
    return view;
  }

  private void grantUpTo(long position) {
    if (position - granted >= CREDIT_STEP_BYTES) {
      granted = position;
      grantCredit.run();
    }
  }

  private Piece nextPiece() {
    job.check();
    Piece piece = pieces.poll();
    if (piece != null) {
      return piece;
    }
    waiter = Thread.currentThread();
    try {
      while (true) {
        job.check();
        boolean wasEnded = ended;
        piece = pieces.poll();
        if (piece != null) {
          return piece;
        } else if (wasEnded) {
          throw job.desertedBy(peer);
        } else if (Thread.currentThread().isInterrupted()) {
          throw job.interrupted();
        }
        LockSupport.park(this);
      }
    } finally {
      waiter = null;
    }
  }

  private void releaseCurrent() {
    if (current != null) {
      consumed += current.charge();
      current.owner().release();
      current = null;
      view = NONE;
    }
  }

  private PeerException unexpected(int header, String expected) {
    String sent =
        header < 0 ? Failure.control(header & ~Frames.CONTROL_BIT) : Failure.words(header);
    return job.fail(Failure.unexpected(peer, sent, job.self(), expected)).toException();
  }
}
