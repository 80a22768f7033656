package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import io.crypten4j.core.internal.wire.Announcement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A member whose messages are counted by their kind, and one of which may be altered. */
final class AlteredMessages implements Communicator {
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

  private final Communicator inner;
  private final @Nullable Alteration alteration;
  private final Map<Kind, Integer> counts = new ConcurrentHashMap<>();

  AlteredMessages(Communicator inner, @Nullable Alteration alteration) {
    this.inner = inner;
    this.alteration = alteration;
  }

  Map<Kind, Integer> counts() {
    return new TreeMap<>(counts);
  }

  @Override
  public String name() {
    return inner.name();
  }

  @Override
  public List<String> members() {
    return inner.members();
  }

  @Override
  public Link link(String peer) {
    return new Altering(inner.link(peer));
  }

  @Override
  public void abort(String reason) {
    inner.abort(reason);
  }

  @Override
  public void close() {
    inner.close();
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

  private final class Altering implements Link {
    private final Link link;

    Altering(Link link) {
      this.link = link;
    }

    @Override
    public void send(long[] words, int offset, int length) {
      long[] sent = Arrays.copyOfRange(words, offset, offset + length);
      if (length > 0 && !peer().equals(PeersTarget.DEALER) && isNext(Kind.WORDS)) {
        SplittableRandom random = alteration.random();
        sent[random.nextInt(random.nextBoolean() ? length : Math.min(4, length))] +=
            Edits.any(Edits.INTEGERS, random);
      }
      link.send(sent, 0, length);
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
        link.send(message);
      } else if (kind == Kind.ANNOUNCEMENT) {
        byte[] content =
            altered(announcement.orElseThrow().getContent().toByteArray(), alteration.random());
        link.send(
            Announcement.newBuilder()
                .setContent(ByteString.copyFrom(content))
                .build()
                .toByteArray());
      } else {
        link.send(altered(message, alteration.random()));
      }
    }

    @Override
    public String peer() {
      return link.peer();
    }

    @Override
    public void receive(long[] into, int offset, int length) {
      link.receive(into, offset, length);
    }

    @Override
    public byte[] receive(int maxBytes) {
      return link.receive(maxBytes);
    }

    @Override
    public void flush() {
      link.flush();
    }

    @Override
    public void awaitBacklog(long maxBytes) {
      link.awaitBacklog(maxBytes);
    }
  }
}
