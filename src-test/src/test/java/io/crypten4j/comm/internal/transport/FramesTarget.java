package io.crypten4j.comm.internal.transport;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.frames.FrameReader;
import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.internal.stream.SentFrames;
import io.crypten4j.test.fuzz.Target;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.net.ProtocolException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A stream of frames gives the same frames and the same refusal, however it is split. Each receipt
 * in it is refused, or makes a sender repeat exactly the rest of its data.
 */
public final class FramesTarget implements Target {
  private static final String REFUSED = "refused: ";

  @Override
  public List<byte[]> seeds() {
    Hello.Builder hello =
        Hello.newBuilder().setWireVersion(1).setJobId("job").addMembers("a").putTerms("bits", "16");
    return Stream.of(
            Control.newBuilder().setHello(hello).build(),
            Frames.READY,
            Frames.hello(
                hello
                    .setLinkId(ByteString.copyFromUtf8("sixteen bytes id"))
                    .setResuming(true)
                    .setLocalPort(7000)
                    .build()),
            Frames.hello(Hello.newBuilder().setOffer(true).build()),
            Frames.progress(300, 3, 0, true),
            Frames.progress(0, Long.BYTES + Frames.FRAME_CHARGE, 0, false),
            Frames.END,
            Frames.abort(new Failure("a", "it failed")),
            Frames.GOODBYE)
        .map(Control::toByteArray)
        .map(
            control ->
                Unpooled.buffer()
                    .writeIntLE(Frames.CONTROL_BIT | control.length)
                    .writeBytes(control)
                    .writeIntLE(Long.BYTES)
                    .writeLong(1))
        .map(ByteBufUtil::getBytes)
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    String whole = transcript(input, input.length);
    if (!whole.equals(transcript(input, 1 + input.length % 7))) {
      throw new AssertionError("the frames depend on how the stream is split");
    }
    return !whole.startsWith(REFUSED);
  }

  private static void requireRest(long received) throws ProtocolException {
    SentFrames sent = new SentFrames();
    try {
      for (int i = 0; i < 2; i++) {
        sent.keep(Unpooled.buffer().writeIntLE(Long.BYTES).writeLong(i)).release();
      }
      sent.rewind(received);
      long position = received;
      while (sent.owesAny()) {
        ByteBuf frame = sent.repeat();
        position += frame.readIntLE() + Frames.FRAME_CHARGE;
        frame.release();
      }
      if (position != sent.sent()) {
        throw new AssertionError(
            "after a receipt of " + received + ", the stream ends at " + position);
      }
    } finally {
      sent.release();
    }
  }

  private static String transcript(byte[] input, int step) {
    StringBuilder seen = new StringBuilder();
    FrameReader reader =
        new FrameReader(
            new FrameReader.Sink() {
              @Override
              public void control(Control control) throws ProtocolException {
                seen.append('<').append(ByteBufUtil.hexDump(control.toByteArray())).append('>');
                if (control.hasAbort()) {
                  seen.append(Frames.failure(control.getAbort()).message());
                } else if (control.hasProgress()) {
                  requireRest(control.getProgress().getReceived());
                }
              }

              @Override
              public void data(ByteBuf buffer, int index, int length, boolean endsFrame) {
                seen.append(ByteBufUtil.hexDump(buffer, index, length));
                seen.append(endsFrame ? "|" : "");
              }
            });
    try {
      for (ByteBuf rest = Unpooled.wrappedBuffer(input); rest.isReadable(); ) {
        reader.read(rest.readSlice(Math.min(step, rest.readableBytes())));
      }
      return seen.toString();
    } catch (ProtocolException e) {
      return REFUSED + e.getMessage() + seen;
    }
  }
}
