package io.crypten4j.federated.split;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.InMemoryNetwork;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Tap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Runs parties a and b with a dealer, and keeps every byte that any of them sends. */
final class Recording implements Tap {
  private final StringBuffer sent = new StringBuffer();

  private Recording() {}

  /** What was sent, one character a byte. */
  static String of(Consumer<Session> program) {
    Recording recording = new Recording();
    InMemoryNetwork.connect(List.of("a", "b", "dealer")).stream()
        .map(recording::wrap)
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

  @Override
  public void words(String from, String to, long[] words, int offset, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asLongBuffer().put(words, offset, length);
    bytes(from, to, bytes.array());
  }

  @Override
  public void bytes(String from, String to, byte[] message) {
    sent.append(new String(message, ISO_8859_1));
  }

  @Override
  public void aborted(String reason) {
    sent.append(reason);
  }
}
