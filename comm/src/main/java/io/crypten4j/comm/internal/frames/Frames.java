package io.crypten4j.comm.internal.frames;

import io.crypten4j.comm.internal.Wire.Abort;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.Wire.Progress;
import io.crypten4j.comm.internal.failure.Failure;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;

/**
 * The wire format inside TLS. A frame is a 32-bit little-endian header, whose top bit marks a
 * protobuf {@link Control} and whose other bits count bytes, and then its body. The bodies of the
 * other frames join into the stream of a link's messages. Each of those has the same kind of
 * header: the top bit marks bytes, and otherwise it counts little-endian words.
 */
public final class Frames {
  public static final int WIRE_VERSION = 2;
  public static final int HEADER_BYTES = Integer.BYTES;
  public static final int CONTROL_BIT = Integer.MIN_VALUE;

  /** The largest frame with its header: a whole number of TLS records. */
  public static final int MAX_BYTES = 256 << 10;

  /**
   * How much a sender may have unread at its peer. Holding data back at the sender, where TCP would
   * stall the whole connection, lets heartbeats and aborts through to a member that is not reading.
   */
  public static final int WINDOW_BYTES = 16 << 20;

  /** Charged to the window for each frame, so that tiny frames too take bounded memory. */
  public static final int FRAME_CHARGE = 256;

  public static final Control READY = Control.newBuilder().setReady(true).build();
  public static final Control GOODBYE = Control.newBuilder().setGoodbye(true).build();
  public static final Control END = Control.newBuilder().setEnd(true).build();

  private Frames() {}

  public static Control hello(Hello hello) {
    return Control.newBuilder().setHello(hello).build();
  }

  public static Control progress(long sent, long received, long consumed, boolean deaf) {
    Progress.Builder progress =
        Progress.newBuilder()
            .setSent(sent)
            .setReceived(received)
            .setConsumed(consumed)
            .setDeaf(deaf);
    return Control.newBuilder().setProgress(progress).build();
  }

  public static Control abort(Failure failure) {
    Abort.Builder abort =
        Abort.newBuilder()
            .setCulprit(failure.culprit())
            .setDisagreement(failure.disagreement())
            .setMessage(Failure.printable(failure.message()));
    return Control.newBuilder().setAbort(abort).build();
  }

  public static Failure failure(Abort abort) {
    return new Failure(
        Failure.printable(abort.getCulprit()),
        Failure.printable(abort.getMessage()),
        abort.getDisagreement());
  }

  public static ByteBuf encode(ByteBufAllocator allocator, Control control) {
    byte[] body = control.toByteArray();
    return allocator
        .directBuffer(HEADER_BYTES + body.length)
        .writeIntLE(CONTROL_BIT | body.length)
        .writeBytes(body);
  }
}
