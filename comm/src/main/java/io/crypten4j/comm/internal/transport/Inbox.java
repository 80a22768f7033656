package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.PeerException;
import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps a link's decrypted buffers, from which the receiving thread copies its messages. */
final class Inbox {
  private static final int CREDIT_STEP_BYTES = Frames.WINDOW_BYTES / 8;
  private static final ByteBuffer NONE = ByteBuffer.allocate(0);

  /** Part of a frame. It may end anywhere, even inside a word. */
  private record Piece(ByteBuf owner, ByteBuffer bytes, int charge) {}

  private final TlsCommunicator mesh;
  private final String peer;
  private final LongConsumer grantCredit;
  private final Queue<Piece> pieces = new ConcurrentLinkedQueue<>();
  private final AtomicLong window = new AtomicLong(Frames.WINDOW_BYTES);
  private volatile @Nullable Thread waiter;
  private volatile boolean ended;

  // Event loop only.
  private boolean discarded;

  // Guarded by this.
  private @Nullable Piece current;
  private ByteBuffer view = NONE;
  private long consumed;

  Inbox(TlsCommunicator mesh, String peer, LongConsumer grantCredit) {
    this.mesh = mesh;
    this.peer = peer;
    this.grantCredit = grantCredit;
  }

  void add(ByteBuf buffer, int index, int length, boolean endsFrame) throws ProtocolException {
    if (discarded) {
      return;
    }
    int charge = length + (endsFrame ? Frames.FRAME_CHARGE : 0);
    if (window.addAndGet(-charge) < 0) {
      throw new ProtocolException("more data than it had been given room for");
    }
    ByteBuffer bytes = buffer.nioBuffer(index, length).order(ByteOrder.LITTLE_ENDIAN);
    pieces.add(new Piece(buffer.retain(), bytes, charge));
  }

  /** The peer will send no more. */
  void end() {
    ended = true;
    wake();
  }

  void wake() {
    LockSupport.unpark(waiter);
  }

  /** Called once the job's check throws and the receiver has been woken, so the lock is free. */
  synchronized void discard() {
    discarded = true;
    releaseCurrent();
    for (Piece piece = pieces.poll(); piece != null; piece = pieces.poll()) {
      piece.owner().release();
    }
  }

  synchronized void receive(long[] into, int offset, int length) {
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

  synchronized byte[] receive(int maxBytes) {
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
    mesh.check();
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
      if (consumed >= CREDIT_STEP_BYTES) {
        window.addAndGet(consumed);
        grantCredit.accept(consumed);
        consumed = 0;
      }
      current = nextPiece();
      view = current.bytes();
    }
    return view;
  }

  private Piece nextPiece() {
    mesh.check();
    Piece piece = pieces.poll();
    if (piece != null) {
      return piece;
    }
    waiter = Thread.currentThread();
    try {
      while (true) {
        mesh.check();
        boolean wasEnded = ended;
        piece = pieces.poll();
        if (piece != null) {
          return piece;
        } else if (wasEnded) {
          throw mesh.desertedBy(peer);
        } else if (Thread.currentThread().isInterrupted()) {
          throw mesh.interrupted();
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
    return mesh.fail(Failure.unexpected(peer, sent, mesh.name(), expected)).toException();
  }
}
