package io.crypten4j.comm.internal.stream;

import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.internal.transport.Endpoint;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Packs a link's messages into frames, on the sending thread. */
public final class Outbox {
  /** A smaller frame leaves as a copy of its own size, so that it holds no large buffer. */
  private static final int COPY_BELOW_BYTES = Frames.MAX_BYTES / 4;

  private static final ByteBuffer NONE = ByteBuffer.allocate(0);

  private final SendQueue queue;
  private final Runnable check;
  private final FrameBuffers buffers = new FrameBuffers();
  private @Nullable ByteBuf frame;
  private ByteBuffer view = NONE;

  public Outbox(SendQueue queue, Runnable check) {
    this.queue = queue;
    this.check = check;
  }

  public synchronized void send(long[] words, int offset, int length) {
    room(Frames.HEADER_BYTES).putInt(length);
    for (int done = 0; done < length; ) {
      ByteBuffer out = room(Long.BYTES);
      int count = Math.min(length - done, out.remaining() / Long.BYTES);
      out.asLongBuffer().put(words, offset + done, count);
      out.position(out.position() + count * Long.BYTES);
      done += count;
    }
  }

  public synchronized void send(byte[] message) {
    room(Frames.HEADER_BYTES).putInt(Frames.CONTROL_BIT | message.length);
    for (int done = 0; done < message.length; ) {
      ByteBuffer out = room(1);
      int count = Math.min(message.length - done, out.remaining());
      out.put(message, done, count);
      done += count;
    }
  }

  public synchronized int staged() {
    return Math.max(0, view.position() - Frames.HEADER_BYTES);
  }

  public synchronized void flush() {
    int body = staged();
    ByteBuf full = frame;
    if (full == null || body == 0) {
      return;
    }
    int size = view.position();
    view.putInt(0, body);
    if (size < COPY_BELOW_BYTES) {
      full = Endpoint.ALLOCATOR.directBuffer(size, size).writeBytes(full, 0, size);
      view.position(Frames.HEADER_BYTES);
    } else {
      buffers.lend(full.writerIndex(size));
      frame = null;
      view = NONE;
    }
    queue.add(full, body + Frames.FRAME_CHARGE);
  }

  /** Called once the job's check throws, so nothing is staged afterwards. */
  public synchronized void discard() {
    buffers.release();
    if (frame != null) {
      frame.release();
      frame = null;
      view = NONE;
    }
  }

  private ByteBuffer room(int bytes) {
    check.run();
    if (view.remaining() < bytes) {
      flush();
      frame = buffers.take();
      view = frame.nioBuffer(0, Frames.MAX_BYTES).order(ByteOrder.LITTLE_ENDIAN);
      view.position(Frames.HEADER_BYTES);
    }
    return view;
  }
}
