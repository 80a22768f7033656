package io.crypten4j.comm.internal.stream;

import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.internal.transport.Endpoint;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Reuses one link's frame buffers. Netty's pool gives its memory back after each burst, and the
 * next burst would pay to have it mapped and cleared again.
 */
final class FrameBuffers {
  private static final int MAX_KEPT = Frames.WINDOW_BYTES / Frames.MAX_BYTES;

  private final Deque<ByteBuf> lent = new ArrayDeque<>();
  private final Deque<ByteBuf> free = new ArrayDeque<>();

  /** The buffer that came back last, which is the likeliest to be in the cache. */
  ByteBuf take() {
    while (!lent.isEmpty() && lent.getFirst().refCnt() == 1) {
      free.push(lent.removeFirst());
    }
    return free.isEmpty()
        ? Endpoint.ALLOCATOR.directBuffer(Frames.MAX_BYTES, Frames.MAX_BYTES)
        : free.pop().clear();
  }

  /** Keeps a reference to a buffer that is about to be sent, and so released. */
  void lend(ByteBuf frame) {
    if (lent.size() + free.size() < MAX_KEPT) {
      lent.add(frame.retain());
    }
  }

  void release() {
    lent.forEach(ByteBuf::release);
    free.forEach(ByteBuf::release);
    lent.clear();
    free.clear();
  }
}
