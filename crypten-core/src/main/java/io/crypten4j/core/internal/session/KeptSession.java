package io.crypten4j.core.internal.session;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.audit.DisclosureKind;
import io.crypten4j.core.spi.tensor.Context;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a session that serves one request after another can do beyond its public interface. */
public final class KeptSession {
  private static final int MAX_SIGNAL_BYTES = 1 << 20;

  private final PartySession session;
  private final Context context;

  /** From now on, an input that does not fit its declaration leaves the session usable too. */
  public KeptSession(Session session) {
    this.context = Context.of(session);
    this.session = (PartySession) context.session();
    this.session.confirmDeclaredInputs();
  }

  /** A handle on a value that the caller goes on owning, and that is null at the other parties. */
  public <T> Placed<T> lend(Party party, @Nullable T value) {
    return session.placement().lend(party, value);
  }

  /**
   * What each speaker says, in their order. It is for keeping in step, and must hold no data.
   *
   * @param step must be the same at all parties, or they stop
   */
  public List<String> signal(String step, List<Party> speakers, String own) {
    List<Supplier<byte[]>> heard =
        context
            .transcript()
            .recordQuietly(
                () -> step, () -> speakers.stream().map(party -> plan(step, party, own)).toList());
    context.finish();
    return heard.stream().map(words -> new String(words.get(), StandardCharsets.UTF_8)).toList();
  }

  private Supplier<byte[]> plan(String step, Party speaker, String own) {
    byte[] sent = speaker.isSelf() ? own.getBytes(StandardCharsets.UTF_8) : null;
    if (sent != null) {
      enter(step, speaker, sent);
    }
    Supplier<byte[]> heard = context.backend().announce(speaker.rank(), sent, MAX_SIGNAL_BYTES);
    return sent != null ? heard : () -> enter(step, speaker, heard.get());
  }

  private byte[] enter(String step, Party speaker, byte[] words) {
    Purpose.run(
        "to " + step,
        () -> context.audit().announce(DisclosureKind.MESSAGE, speaker.name(), words.length));
    return words;
  }

  /** Whether the session can go on, as far as this party knows. */
  public boolean isUsable() {
    try {
      context.backend().schedule().runner().checkHealthy();
      return true;
    } catch (PeerException | IllegalStateException e) {
      return false;
    }
  }
}
