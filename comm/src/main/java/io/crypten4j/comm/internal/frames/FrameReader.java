package io.crypten4j.comm.internal.frames;

import com.google.protobuf.InvalidProtocolBufferException;
import io.crypten4j.comm.internal.Wire.Control;
import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** Splits decrypted bytes into {@link Frames}, and passes data on without copying it. */
public final class FrameReader {
  /** Where the frames go. */
  public interface Sink {
    void control(Control control) throws ProtocolException;

    /** Part of a data frame, valid during the call unless the buffer is retained. */
    void data(ByteBuf buffer, int index, int length, boolean endsFrame) throws ProtocolException;
  }

  private final Sink sink;
  private int header;
  private int headerBytes;
  private int remaining;
  private byte @Nullable [] control;

  public FrameReader(Sink sink) {
    this.sink = sink;
  }

  public void read(ByteBuf in) throws ProtocolException {
    while (in.isReadable()) {
      if (remaining == 0) {
        readHeaderByte(in.readByte());
        continue;
      }
      int length = Math.min(remaining, in.readableBytes());
      byte[] body = control;
      if (body == null) {
        remaining -= length;
        sink.data(in, in.readerIndex(), length, remaining == 0);
        in.skipBytes(length);
      } else {
        in.readBytes(body, body.length - remaining, length);
        remaining -= length;
        if (remaining == 0) {
          sink.control(parse(body));
        }
      }
    }
  }

  private void readHeaderByte(byte next) throws ProtocolException {
    header = (header >>> 8) | (next << 24);
    if (++headerBytes < Frames.HEADER_BYTES) {
      return;
    }
    headerBytes = 0;
    remaining = header & ~Frames.CONTROL_BIT;
    int max = Frames.MAX_BYTES - Frames.HEADER_BYTES;
    if (remaining == 0 || remaining > max) {
      throw new ProtocolException("a frame of " + remaining + " bytes; expected 1 to " + max);
    }
    control = header < 0 ? new byte[remaining] : null;
  }

  @SuppressWarnings("UnusedException") // The parser's detail is of no use to a user.
  private static Control parse(byte[] body) throws ProtocolException {
    try {
      return Control.parseFrom(body);
    } catch (InvalidProtocolBufferException e) {
      throw new ProtocolException("a malformed control message");
    }
  }
}
