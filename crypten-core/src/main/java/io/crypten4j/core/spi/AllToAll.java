package io.crypten4j.core.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Every party discloses a message to all the others. All parties make the same call and get the
 * same list, in the order of {@link Session#parties}. They speak in turn, at the cost of one {@link
 * Session#revealFrom} each. In a simulation, a value that is passed directly is every party's.
 */
public final class AllToAll {
  private AllToAll() {}

  /** Every party's bytes, by rank. */
  public static List<byte[]> revealBytes(Session session, byte[] own) {
    return revealBytes(session, party -> own);
  }

  /**
   * Every party's bytes, by rank. The function runs only for the parties that this program plays,
   * and fails as the supplier of {@link Session#revealFrom} does.
   */
  public static List<byte[]> revealBytes(Session session, Function<Party, byte[]> message) {
    return session.parties().stream()
        .map(party -> session.revealFrom(party, () -> message.apply(party)))
        .toList();
  }

  /** Every party's text, by rank. */
  public static List<String> revealText(Session session, String own) {
    return revealText(session, party -> own);
  }

  /** Like {@link #revealBytes(Session, Function)}, for text. */
  public static List<String> revealText(Session session, Function<Party, String> text) {
    return session.parties().stream()
        .map(party -> revealTextFrom(party, () -> text.apply(party)))
        .toList();
  }

  /** The parties that pass true. */
  public static List<Party> revealWho(Session session, boolean here) {
    return revealWho(session, party -> here);
  }

  /** The parties that pass a test, which runs at the party that it is given. */
  public static List<Party> revealWho(Session session, Predicate<Party> test) {
    List<byte[]> answers = revealBytes(session, party -> new byte[test.test(party) ? 1 : 0]);
    return session.parties().stream()
        .filter(party -> answers.get(party.rank()).length > 0)
        .toList();
  }

  /** One party's turn alone: its text, for all. The supplier runs at that party only. */
  public static String revealTextFrom(Party owner, Supplier<String> text) {
    return new String(owner.session().revealFrom(owner, () -> text.get().getBytes(UTF_8)), UTF_8);
  }
}
