package io.crypten4j.comm.internal.stream;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.frames.FrameReader;
import io.crypten4j.comm.internal.frames.Frames;
import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledHeapByteBuf;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SentFramesTest implements FrameReader.Sink {
  private static final List<String> BODIES = List.of("a", "second", "third");

  private final StringBuilder seen = new StringBuilder();
  private final List<ByteBuf> frames = new ArrayList<>();
  private SentFrames sent;
  private long received;
  private boolean outOfMemory;

  private final ByteBufAllocator allocator =
      new AbstractByteBufAllocator() {
        @Override
        protected ByteBuf newHeapBuffer(int initial, int max) {
          return new UnpooledHeapByteBuf(this, initial, max);
        }

        @Override
        protected ByteBuf newDirectBuffer(int initial, int max) {
          if (outOfMemory) {
            throw new OutOfMemoryError();
          }
          return Unpooled.buffer(initial, max);
        }

        @Override
        public boolean isDirectBufferPooled() {
          return false;
        }
      };

  @Override
  public void control(Control control) {
    throw new AssertionError("only data is kept");
  }

  @Override
  public void data(ByteBuf buffer, int index, int length, boolean endsFrame) {
    seen.append(buffer.toString(index, length, US_ASCII)).append(endsFrame ? "|" : "");
    received += length + (endsFrame ? Frames.FRAME_CHARGE : 0);
  }

  @Test
  void twoBreaksAtAnyBytesLoseAndRepeatNothing() throws ProtocolException {
    for (int first = 0; first <= 24; first++) {
      for (int second = 0; second <= 24; second++) {
        deliver(sendAll(), first);
        deliver(repeatAll(), second);
        deliver(repeatAll(), Integer.MAX_VALUE);
        assertThat(seen).hasToString("a|second|third|");
        sent.confirm(received);
        assertThat(frames).allMatch(frame -> frame.refCnt() == 0);
      }
    }
  }

  @Test
  void refusesReceiptsThatCannotBe() throws ProtocolException {
    sendAll();
    sent.confirm(1 + Frames.FRAME_CHARGE);
    for (long position : new long[] {-1, 0, 1 + Frames.FRAME_CHARGE + 6, sent.sent() + 1}) {
      assertThatThrownBy(() -> sent.rewind(position)).isInstanceOf(ProtocolException.class);
    }
    sent.release();
    assertThat(frames).allMatch(frame -> frame.refCnt() == 0);
  }

  @Test
  void aFrameStaysOwedIfThereIsNoMemoryToRepeatIt() throws ProtocolException {
    deliver(sendAll(), 12);
    sent.rewind(received);
    outOfMemory = true;
    assertThatThrownBy(sent::repeat).isInstanceOf(OutOfMemoryError.class);
    outOfMemory = false;
    while (sent.owesAny()) {
      ByteBuf wire = Unpooled.buffer();
      write(sent.repeat(), wire);
      deliver(wire, Integer.MAX_VALUE);
    }
    assertThat(seen).hasToString("a|second|third|");
  }

  private ByteBuf sendAll() {
    sent = new SentFrames();
    seen.setLength(0);
    frames.clear();
    received = 0;
    ByteBuf wire = Unpooled.buffer();
    for (String body : BODIES) {
      ByteBuf frame =
          allocator.heapBuffer().writeIntLE(body.length()).writeBytes(body.getBytes(US_ASCII));
      frames.add(frame);
      write(sent.keep(frame), wire);
    }
    return wire;
  }

  private ByteBuf repeatAll() throws ProtocolException {
    sent.rewind(received);
    ByteBuf wire = Unpooled.buffer();
    while (sent.owesAny()) {
      write(sent.repeat(), wire);
    }
    return wire;
  }

  private static void write(ByteBuf frame, ByteBuf wire) {
    wire.writeBytes(frame);
    frame.release();
  }

  private void deliver(ByteBuf wire, int bytes) throws ProtocolException {
    new FrameReader(this).read(wire.readSlice(Math.min(bytes, wire.readableBytes())));
  }
}
