package io.crypten4j.core.spi;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads what a party has told all the others. Anything malformed is that party's failure. */
public final class Announced {
  private Announced() {}

  /** A number of things, in decimal. */
  public static int count(Party sender, String text) {
    if (!text.matches("[0-9]{1,10}") || Long.parseLong(text) > Integer.MAX_VALUE) {
      throw malformed(sender);
    }
    return Integer.parseInt(text);
  }

  /** Every party's {@link #count}, by rank. */
  public static List<Integer> counts(Session session, List<String> texts) {
    return session.parties().stream().map(party -> count(party, texts.get(party.rank()))).toList();
  }

  /** A message of a length that all know. */
  public static ByteBuffer bytes(Party sender, int length, byte[] message) {
    if (message.length != length) {
      throw malformed(sender);
    }
    return ByteBuffer.wrap(message);
  }

  /** Ends the session, since the sender may have gone on. */
  public static PeerException malformed(Party sender) {
    sender.session().abort();
    return new PeerException(sender.name(), sender.name() + " sent a malformed message");
  }
}
