package io.crypten4j.core.internal.session;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Bound;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.wire.Announcement;
import io.crypten4j.core.internal.wire.InputHeader;
import io.crypten4j.core.spi.audit.DisclosureKind;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Encoding;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Probe;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Shadow;
import io.crypten4j.core.spi.tensor.SmallValues;
import io.crypten4j.core.spi.tensor.Value;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings what one party holds into a session. The owner's errors stay with the owner. */
record Inputs(Context context) {
  private static final int MAX_MESSAGE_BYTES = (64 << 20) - 16;

  /** The remainders are those of reals. */
  private record Own(Plain values, long[] encoded, float @Nullable [] remainders, Digits digits) {}

  Secret share(Party owner, Supplier<PlainTensor> supplier) {
    AtomicReference<@Nullable Own> own = new AtomicReference<>();
    InputHeader header =
        header(
            owner,
            () -> {
              Own encoded = encode((Plain) Value.of(supplier.get()), owner);
              own.set(encoded);
              return encoded;
            });
    Shape shape;
    DType dtype;
    try {
      shape = Shape.of(header.getSizesList().stream().mapToInt(Integer::intValue).toArray());
      dtype = DType.valueOf(header.getType());
    } catch (IllegalArgumentException e) {
      throw malformed(owner);
    }
    if (own.get() == null) {
      context.audit().input(owner.name(), dtype, shape);
    }
    return plan(
        owner, shape, dtype, dtype == DType.REAL ? digits(owner, header) : Digits.NONE, own.get());
  }

  Secret share(Party owner, Shape shape, DType dtype, Supplier<PlainTensor> supplier) {
    Own own =
        context.backend().plays(context.rankOf(owner))
            ? declared(owner, shape, dtype, supplier)
            : null;
    Digits digits =
        dtype == DType.REAL
            ? digits(owner, header(owner, () -> Objects.requireNonNull(own)))
            : Digits.NONE;
    if (own == null && dtype == DType.REAL) {
      context.audit().input(owner.name(), dtype, shape);
    }
    return plan(owner, shape, dtype, digits, own);
  }

  /** All wait to hear that the input fits, so the session outlasts one that does not. */
  Secret shareConfirmed(Party owner, Shape shape, DType dtype, Supplier<PlainTensor> supplier) {
    Secret input = share(owner, () -> fitted(owner, shape, dtype, supplier.get()));
    if (!input.shape().equals(shape) || input.dtype() != dtype) {
      throw malformed(owner);
    }
    return input;
  }

  private Own declared(Party owner, Shape shape, DType dtype, Supplier<PlainTensor> supplier) {
    try {
      PlainTensor values = context.transcript().alone(owner.name(), supplier);
      return encode(fitted(owner, shape, dtype, values), owner);
    } catch (RuntimeException e) {
      // For integers and booleans the others have gone on, so the session cannot be saved.
      context.session().abort();
      throw e;
    }
  }

  private static Plain fitted(Party owner, Shape shape, DType dtype, PlainTensor given) {
    Plain values = (Plain) Value.of(given);
    if (!values.shape().equals(shape) || values.dtype().compareTo(dtype) > 0) {
      throw new IllegalArgumentException(
          "the input of %s is %s %s, but was declared as %s %s"
              .formatted(owner, values.dtype(), values.shape(), dtype, shape));
    }
    return values.as(dtype);
  }

  private InputHeader header(Party owner, Supplier<Own> input) {
    Supplier<byte[]> message =
        () -> {
          Own own = input.get();
          context.audit().input(owner.name(), own.values().dtype(), own.values().shape());
          return InputHeader.newBuilder()
              .setType(own.values().dtype().name())
              .addAllSizes(Arrays.stream(own.values().shape().toArray()).boxed().toList())
              .setDigits(own.digits().name())
              .build()
              .toByteArray();
        };
    try {
      return InputHeader.parseFrom(announce(DisclosureKind.INPUT, "input of", owner, message));
    } catch (InvalidProtocolBufferException e) {
      throw malformed(owner);
    }
  }

  private static Digits digits(Party owner, InputHeader header) {
    try {
      return Digits.valueOf(header.getDigits());
    } catch (IllegalArgumentException e) {
      throw malformed(owner);
    }
  }

  private Own encode(Plain values, Party owner) {
    Planner planner = context.planner();
    long[] encoded;
    try {
      encoded = Encoding.input(values, planner, owner.name());
    } catch (IllegalArgumentException e) {
      Probe probe = Probe.of(context);
      if (probe != null) {
        probe.refusedInput("input of " + owner, values, e);
      }
      throw e;
    }
    return values.dtype() == DType.REAL
        ? new Own(
            values,
            encoded,
            Encoding.remainders(values.words(), planner),
            SmallValues.of(values, planner.fractionalBits(), planner.finestBits()))
        : new Own(values, encoded, null, Digits.NONE);
  }

  private Secret plan(Party owner, Shape shape, DType dtype, Digits digits, @Nullable Own own) {
    long[] encoded = own == null ? null : own.encoded();
    float[] remainders = own == null ? null : own.remainders();
    Planner planner = context.planner();
    int scale = dtype == DType.REAL ? planner.fractionalBits() : 0;
    Supplier<Fixed> low =
        () ->
            limb(
                owner,
                shape,
                planner.finestBits(),
                remainders == null ? null : Encoding.low(remainders, planner));
    Secret input =
        context
            .transcript()
            .recordQuietly(
                () -> "input of " + owner + ", " + dtype + " " + shape,
                () ->
                    context.secret(
                        Limbs.of(
                            valid(limb(owner, shape, scale, encoded), dtype)
                                .within(promised(dtype)),
                            bound(low, digits),
                            digits),
                        dtype));
    if (own != null && context.isSimulated()) {
      Shadow.start(input, own.values());
    }
    Probe probe = Probe.of(context);
    if (probe != null) {
      probe.input("input of " + owner, input, () -> Objects.requireNonNull(own).values());
    }
    return input;
  }

  /** An owner refuses reals out of range, unless it cheats. */
  private Bound promised(DType dtype) {
    return dtype == DType.REAL && !distrusts()
        ? Bound.of(1L << (62 - context.fractionalBits()))
        : Bound.NONE;
  }

  /** A cheater's boolean could be any number, so it counts as its lowest bit. */
  private Fixed valid(Fixed input, DType dtype) {
    return dtype == DType.BOOL && distrusts()
        ? Fixed.ofBits(context.planner(), input.bits(), input.shape())
        : input;
  }

  /**
   * A low limb is usually shared only once it is used. A cheater must give its own at once, before
   * it has seen any result, and is held to one last place.
   */
  private Supplier<Fixed> bound(Supplier<Fixed> low, Digits digits) {
    if (digits == Digits.NONE || !distrusts()) {
      return low;
    }
    Fixed given = low.get();
    long place = 1L << (given.scale() - context.fractionalBits());
    return () -> given.clamped(-place, place);
  }

  private boolean distrusts() {
    return context.session().settings().protocol().catchesCheaters();
  }

  private Fixed limb(Party owner, Shape shape, int scale, long @Nullable [] words) {
    return Fixed.of(
        context.planner(),
        context.backend().input(owner.rank(), shape.numel(), words),
        shape,
        scale);
  }

  /** If the supplier fails, all parties throw at this point, and the session stays usable. */
  byte[] announce(DisclosureKind kind, String operation, Party owner, Supplier<byte[]> supplier) {
    int rank = context.rankOf(owner);
    context.backend().schedule().runner().checkHealthy();
    RuntimeException failure = null;
    Announcement own = null;
    if (context.backend().plays(rank)) {
      try {
        byte[] content = context.transcript().alone(owner.name(), supplier);
        own = Announcement.newBuilder().setContent(limited(content)).build();
      } catch (RuntimeException e) {
        failure = e;
        own = Announcement.newBuilder().setFailed(true).build();
      }
    }
    byte[] sent = own == null ? null : own.toByteArray();
    if (own != null) {
      audit(kind, owner, own);
    }
    Supplier<byte[]> heard =
        context
            .transcript()
            .record(
                () -> operation + " " + owner,
                () -> context.backend().announce(rank, sent, 64 << 20));
    try {
      context.finish();
    } catch (RuntimeException e) {
      throw failure == null ? e : failure;
    }
    if (failure != null) {
      context.transcript().failTogether();
      throw failure;
    }
    try {
      Announcement announcement = Announcement.parseFrom(heard.get());
      if (own == null) {
        audit(kind, owner, announcement);
      }
      if (announcement.getFailed()) {
        context.transcript().failTogether();
        throw new PeerException(
            owner.name(), owner + " could not provide its input; its own error says why");
      }
      return announcement.getContent().toByteArray();
    } catch (InvalidProtocolBufferException e) {
      throw malformed(owner);
    }
  }

  /** An input's header is entered as its tensor's shape, by those who make and read it. */
  private void audit(DisclosureKind kind, Party owner, Announcement announcement) {
    if (announcement.getFailed()) {
      context.audit().announce(DisclosureKind.STATUS, owner.name(), 0);
    } else if (kind != DisclosureKind.INPUT) {
      context.audit().announce(kind, owner.name(), announcement.getContent().size());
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
