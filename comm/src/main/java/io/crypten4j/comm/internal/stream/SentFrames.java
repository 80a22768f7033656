package io.crypten4j.comm.internal.stream;

import io.crypten4j.comm.internal.frames.Frames;
import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The data frames that have been written and may not have arrived. They are kept by reference, not
 * copied, and the peer's window bounds them. A new connection repeats their very bytes, from the
 * first that the peer lacks.
 */
public final class SentFrames {
  /** Written to the present connection. */
  private final Deque<ByteBuf> written = new ArrayDeque<>();

  /** Those that follow, which only an earlier connection has taken. */
  private final Deque<ByteBuf> owed = new ArrayDeque<>();

  /** The position at which the first kept frame starts. */
  private long start;

  private long confirmed;
  private long sent;

  /** How much of the first owed frame's body the peer has already. */
  private int skipped;

  /** The position after the last frame that was ever written. */
  public long sent() {
    return sent;
  }

  public boolean isConfirmed() {
    return confirmed == sent;
  }

  /** Takes over a frame, and gives the view of it that is to be written. */
  public ByteBuf keep(ByteBuf frame) {
    sent += charge(frame);
    written.add(frame);
    return frame.retainedDuplicate();
  }

  /** Frees the frames that have arrived whole. */
  public void confirm(long received) throws ProtocolException {
    if (received < confirmed || received > sent) {
      throw new ProtocolException("a receipt that does not fit the data");
    }
    confirmed = received;
    while (!written.isEmpty() && start + charge(written.getFirst()) <= received) {
      start += charge(written.getFirst());
      written.removeFirst().release();
    }
  }

  /** Makes everything after the position owed again. */
  public void rewind(long received) throws ProtocolException {
    written.addAll(owed);
    owed.clear();
    confirm(received);
    if (!written.isEmpty() && received - start >= body(written.getFirst())) {
      throw new ProtocolException("a receipt that does not fit the data");
    }
    skipped = (int) (received - start);
    owed.addAll(written);
    written.clear();
  }

  public boolean owesAny() {
    return !owed.isEmpty();
  }

  /** The next owed frame, or the rest of it as a frame of its own. */
  public ByteBuf repeat() {
    // First, so that a frame stays owed if memory runs out.
    ByteBuf view = skipped == 0 ? owed.getFirst().retainedDuplicate() : restOf(owed.getFirst());
    written.add(owed.removeFirst());
    skipped = 0;
    return view;
  }

  private ByteBuf restOf(ByteBuf frame) {
    int rest = body(frame) - skipped;
    return frame
        .alloc()
        .directBuffer(Frames.HEADER_BYTES + rest)
        .writeIntLE(rest)
        .writeBytes(frame, frame.writerIndex() - rest, rest);
  }

  public void release() {
    written.forEach(ByteBuf::release);
    owed.forEach(ByteBuf::release);
    written.clear();
    owed.clear();
  }

  private static int body(ByteBuf frame) {
    return frame.readableBytes() - Frames.HEADER_BYTES;
  }

  private static int charge(ByteBuf frame) {
    return body(frame) + Frames.FRAME_CHARGE;
  }
}
