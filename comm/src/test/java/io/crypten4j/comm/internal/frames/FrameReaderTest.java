package io.crypten4j.comm.internal.frames;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.internal.Wire.Control;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class FrameReaderTest implements FrameReader.Sink {
  private final StringBuilder seen = new StringBuilder();

  @Override
  public void control(Control control) {
    seen.append('<').append(control.getProgress().getConsumed()).append('>');
  }

  @Override
  public void data(ByteBuf buffer, int index, int length, boolean endsFrame) {
    seen.append(buffer.toString(index, length, StandardCharsets.US_ASCII));
    seen.append(endsFrame ? "|" : "");
  }

  @Test
  void framesSurviveAnySplit() throws ProtocolException {
    byte[] credit = Frames.progress(0, 300, 300, false).toByteArray();
    ByteBuf stream = Unpooled.buffer().writeIntLE(5);
    stream.writeCharSequence("hello", StandardCharsets.US_ASCII);
    stream.writeIntLE(Frames.CONTROL_BIT | credit.length).writeBytes(credit);
    stream.writeIntLE(1).writeByte('!');
    for (int step = 1; step <= stream.readableBytes(); step++) {
      seen.setLength(0);
      FrameReader reader = new FrameReader(this);
      for (ByteBuf rest = stream.duplicate(); rest.isReadable(); ) {
        reader.read(rest.readSlice(Math.min(step, rest.readableBytes())));
      }
      assertThat(seen).hasToString("hello|<300>!|");
    }
  }

  @Test
  void refusesEmptyOversizedAndMalformedFrames() {
    for (int header :
        new int[] {0, Frames.CONTROL_BIT, Frames.MAX_BYTES, -1, Frames.CONTROL_BIT | 4}) {
      ByteBuf frame = Unpooled.buffer().writeIntLE(header).writeInt(-1);
      assertThatThrownBy(() -> new FrameReader(this).read(frame))
          .isInstanceOf(ProtocolException.class);
    }
  }
}
