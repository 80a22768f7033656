package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import io.crypten4j.core.internal.wire.Announcement;
import io.crypten4j.test.ForwardingCommunicator;
import io.crypten4j.test.ForwardingLink;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A member whose messages are counted by their kind, and one of which may be altered. */
final class AlteredMessages extends ForwardingCommunicator {
  enum Kind {
    /** What a program tells all parties in the clear. */
    ANNOUNCEMENT,
    /** Plans, points and commitments. */
    CONTROL,
    REQUESTS,
    WORDS
  }

  /** Which message is altered, from 0, and by what. */
  record Alteration(Kind kind, int number, SplittableRandom random) {}

  private final @Nullable Alteration alteration;
  private final Map<Kind, Integer> counts = new ConcurrentHashMap<>();

  AlteredMessages(Communicator inner, @Nullable Alteration alteration) {
    super(inner);
    this.alteration = alteration;
  }

  Map<Kind, Integer> counts() {
    return new TreeMap<>(counts);
  }

  @Override
  public Link link(String peer) {
    return new Altering(super.link(peer));
  }

  private boolean isNext(Kind kind) {
    int number = counts.merge(kind, 1, Integer::sum) - 1;
    return alteration != null && alteration.kind() == kind && alteration.number() == number;
  }

  private static byte[] altered(byte[] bytes, SplittableRandom random) {
    int way = bytes.length == 0 ? 0 : random.nextInt(4);
    if (way == 0) {
      return Edits.oddText(random).getBytes(UTF_8);
    }
    int at = random.nextInt(bytes.length);
    byte[] altered =
        Arrays.copyOf(bytes, way == 1 ? at : way == 2 ? bytes.length + 1 : bytes.length);
    if (way == 3) {
      altered[at] ^= (byte) random.nextInt(1, 256);
    }
    return altered;
  }

  private final class Altering extends ForwardingLink {

    Altering(Link link) {
      super(link);
    }

    @Override
    public void send(long[] words, int offset, int length) {
      long[] sent = Arrays.copyOfRange(words, offset, offset + length);
      if (length > 0 && !peer().equals(PeersTarget.DEALER) && isNext(Kind.WORDS)) {
        SplittableRandom random = alteration.random();
        sent[random.nextInt(random.nextBoolean() ? length : Math.min(4, length))] +=
            Edits.any(Edits.INTEGERS, random);
      }
      super.send(sent, 0, length);
    }

    @Override
    public void send(byte[] message) {
      Optional<Announcement> announcement =
          Inputs.message(Announcement.parser(), message)
              .filter(parsed -> parsed.getUnknownFields().asMap().isEmpty());
      Kind kind =
          peer().equals(PeersTarget.DEALER)
              ? Kind.REQUESTS
              : announcement.isPresent() ? Kind.ANNOUNCEMENT : Kind.CONTROL;
      if (!isNext(kind)) {
        super.send(message);
      } else if (kind == Kind.ANNOUNCEMENT) {
        byte[] content =
            altered(announcement.orElseThrow().getContent().toByteArray(), alteration.random());
        super.send(
            Announcement.newBuilder()
                .setContent(ByteString.copyFrom(content))
                .build()
                .toByteArray());
      } else {
        super.send(altered(message, alteration.random()));
      }
    }
  }
}
