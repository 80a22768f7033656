package io.crypten4j.federated.split;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.InMemoryNetwork;
import io.crypten4j.comm.Link;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Runs parties a and b with a dealer, and keeps every byte that any of them sends. */
final class Recording {
  private final StringBuffer sent = new StringBuffer();

  private Recording() {}

  /** What was sent, one character a byte. */
  static String of(Consumer<Session> program) {
    Recording recording = new Recording();
    InMemoryNetwork.connect(List.of("a", "b", "dealer")).stream()
        .map(member -> new Tapped(member, recording.sent))
        .map(
            member ->
                CompletableFuture.runAsync(
                    () -> play(member, program), work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
    return recording.sent.toString();
  }

  private static void play(Communicator member, Consumer<Session> program) {
    if (member.name().equals("dealer")) {
      try {
        Dealer.serve(member);
      } catch (PeerException e) {
        // Some programs end their session on purpose.
      }
      return;
    }
    try (Session mpc = Session.over(member, Settings.defaults())) {
      program.accept(mpc);
    }
  }

  private record Tapped(Communicator inner, StringBuffer sent) implements Communicator {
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
      return new TappedLink(inner.link(peer), sent);
    }

    @Override
    public void abort(String reason) {
      sent.append(reason);
      inner.abort(reason);
    }

    @Override
    public void close() {
      inner.close();
    }
  }

  private record TappedLink(Link inner, StringBuffer sent) implements Link {
    @Override
    public String peer() {
      return inner.peer();
    }

    @Override
    public void send(long[] words, int offset, int length) {
      ByteBuffer bytes = ByteBuffer.allocate(length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      bytes.asLongBuffer().put(words, offset, length);
      sent.append(new String(bytes.array(), ISO_8859_1));
      inner.send(words, offset, length);
    }

    @Override
    public void send(byte[] message) {
      sent.append(new String(message, ISO_8859_1));
      inner.send(message);
    }

    @Override
    public void receive(long[] into, int offset, int length) {
      inner.receive(into, offset, length);
    }

    @Override
    public byte[] receive(int maxBytes) {
      return inner.receive(maxBytes);
    }

    @Override
    public void flush() {
      inner.flush();
    }

    @Override
    public void awaitBacklog(long maxBytes) {
      inner.awaitBacklog(maxBytes);
    }
  }
}
