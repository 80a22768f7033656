package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.test.fuzz.Target;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.net.ProtocolException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A stream of frames gives the same frames and the same refusal, however it is split. The class is
 * in this package because the reader is not public.
 */
public final class FramesTarget implements Target {
  private static final String REFUSED = "refused: ";

  public static void fuzzerTestOneInput(byte[] input) {
    new FramesTarget().accepts(input);
  }

  @Override
  public List<byte[]> seeds() {
    Hello.Builder hello =
        Hello.newBuilder().setWireVersion(1).setJobId("job").addMembers("a").putTerms("bits", "16");
    return Stream.of(
            Control.newBuilder().setHello(hello).build(),
            Frames.READY,
            Frames.credit(300),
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

  private static String transcript(byte[] input, int step) {
    StringBuilder seen = new StringBuilder();
    FrameReader reader =
        new FrameReader(
            new FrameReader.Sink() {
              @Override
              public void control(Control control) {
                seen.append('<').append(ByteBufUtil.hexDump(control.toByteArray())).append('>');
                if (control.hasAbort()) {
                  seen.append(Frames.failure(control.getAbort()).message());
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
