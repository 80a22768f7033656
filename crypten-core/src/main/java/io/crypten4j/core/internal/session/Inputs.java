package io.crypten4j.core.internal.session;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.math.Machine;
import io.crypten4j.core.internal.observe.Probe;
import io.crypten4j.core.internal.value.Context;
import io.crypten4j.core.internal.value.Encoding;
import io.crypten4j.core.internal.value.Plain;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Value;
import io.crypten4j.core.internal.wire.Announcement;
import io.crypten4j.core.internal.wire.InputHeader;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings what one party holds into a session. The owner's errors stay with the owner. */
record Inputs(Context context) {
  private static final int MAX_MESSAGE_BYTES = (64 << 20) - 16;

  private record Own(Plain values, long[] encoded) {}

  Secret share(Party owner, Supplier<PlainTensor> supplier) {
    AtomicReference<@Nullable Own> own = new AtomicReference<>();
    byte[] message =
        announce(
            "input of",
            owner,
            () -> {
              Plain values = (Plain) Value.of(supplier.get());
              own.set(encode(values, owner));
              return InputHeader.newBuilder()
                  .setType(values.dtype().name())
                  .addAllSizes(Arrays.stream(values.shape().toArray()).boxed().toList())
                  .build()
                  .toByteArray();
            });
    Shape shape;
    DType dtype;
    try {
      InputHeader header = InputHeader.parseFrom(message);
      shape = Shape.of(header.getSizesList().stream().mapToInt(Integer::intValue).toArray());
      dtype = DType.valueOf(header.getType());
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw malformed(owner);
    }
    return plan(owner, shape, dtype, own.get());
  }

  Secret share(Party owner, Shape shape, DType dtype, Supplier<PlainTensor> supplier) {
    if (!context.exchange().plays(context.rankOf(owner))) {
      return plan(owner, shape, dtype, null);
    }
    Own own;
    try {
      Plain values = (Plain) Value.of(context.transcript().alone(owner.name(), supplier));
      if (!values.shape().equals(shape) || values.dtype().compareTo(dtype) > 0) {
        throw new IllegalArgumentException(
            "the input of "
                + owner
                + " is "
                + values.dtype()
                + " "
                + values.shape()
                + ", but was declared as "
                + dtype
                + " "
                + shape);
      }
      own = encode(values.as(dtype), owner);
    } catch (RuntimeException e) {
      // The others have gone on without waiting, so the session cannot be saved.
      context.session().abort();
      throw e;
    }
    return plan(owner, shape, dtype, own);
  }

  private Own encode(Plain values, Party owner) {
    try {
      return new Own(values, Encoding.input(values, context.machine(), owner.name()));
    } catch (IllegalArgumentException e) {
      Probe probe = Probe.of(context);
      if (probe != null) {
        probe.refusedInput("input of " + owner, values, e);
      }
      throw e;
    }
  }

  private Secret plan(Party owner, Shape shape, DType dtype, @Nullable Own own) {
    long[] encoded = own == null ? null : own.encoded();
    Machine machine = context.machine();
    int scale = dtype == DType.REAL ? machine.fractionalBits() : 0;
    Secret input =
        context
            .transcript()
            .recordQuietly(
                () -> "input of " + owner + ", " + dtype + " " + shape,
                () ->
                    new Secret(
                        context,
                        Fixed.of(
                            machine,
                            context.exchange().input(owner.rank(), shape.numel(), encoded),
                            shape,
                            scale),
                        dtype));
    Probe probe = Probe.of(context);
    if (probe != null) {
      probe.input("input of " + owner, input, () -> Objects.requireNonNull(own).values());
    }
    return input;
  }

  /** If the supplier fails, all parties throw at this point, and the session stays usable. */
  byte[] announce(String operation, Party owner, Supplier<byte[]> supplier) {
    int rank = context.rankOf(owner);
    context.machine().schedule().runner().checkHealthy();
    RuntimeException failure = null;
    Announcement own = null;
    if (context.exchange().plays(rank)) {
      try {
        byte[] content = context.transcript().alone(owner.name(), supplier);
        own = Announcement.newBuilder().setContent(limited(content)).build();
      } catch (RuntimeException e) {
        failure = e;
        own = Announcement.newBuilder().setFailed(true).build();
      }
    }
    byte[] sent = own == null ? null : own.toByteArray();
    Supplier<byte[]> heard =
        context
            .transcript()
            .record(
                () -> operation + " " + owner,
                () -> context.exchange().announce(rank, sent, 64 << 20));
    try {
      context.machine().schedule().finish();
    } catch (RuntimeException e) {
      throw failure == null ? e : failure;
    }
    if (failure != null) {
      throw failure;
    }
    try {
      Announcement announcement = Announcement.parseFrom(heard.get());
      if (announcement.getFailed()) {
        throw new PeerException(
            owner.name(), owner + " could not provide its input; its own error says why");
      }
      return announcement.getContent().toByteArray();
    } catch (InvalidProtocolBufferException e) {
      throw malformed(owner);
    }
  }

  private static ByteString limited(byte[] message) {
    if (Objects.requireNonNull(message, "the supplier gave null").length > MAX_MESSAGE_BYTES) {
      throw new IllegalArgumentException(
          "the message has "
              + message.length
              + " bytes; at most "
              + MAX_MESSAGE_BYTES
              + " are allowed");
    }
    return ByteString.copyFrom(message);
  }

  private static PeerException malformed(Party owner) {
    return new PeerException(owner.name(), owner + " sent a malformed announcement");
  }
}
