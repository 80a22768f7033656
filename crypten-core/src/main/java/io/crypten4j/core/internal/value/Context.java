package io.crypten4j.core.internal.value;

import io.crypten4j.core.Party;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Transcript;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.math.Machine;
import io.crypten4j.core.internal.observe.Probe;
import io.crypten4j.core.internal.observe.Source;
import io.crypten4j.core.internal.protocol.Exchange;
import io.crypten4j.core.internal.simulation.Faults;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that a secret value needs of its session. */
public record Context(
    Session session, Machine machine, Transcript transcript, Exchange exchange, Faults faults) {
  /** Whatever belongs to a context: a session or a secret value. */
  public interface Holder {
    Context context();
  }

  public static Context of(Session session) {
    if (session instanceof Holder holder) {
      return holder.context();
    }
    throw new IllegalArgumentException(
        session.getClass().getName() + " is not one of this library's sessions");
  }

  public boolean isSimulated() {
    return session.settings().protocol() == Protocol.SIMULATE;
  }

  public int rankOf(Party party) {
    if (!party.session().equals(session)) {
      throw new IllegalArgumentException("party " + party.name() + " belongs to another session");
    }
    return party.rank();
  }

  /** Discloses shared words to one party, or to all if there is no recipient, and waits. */
  public Optional<long[]> reveal(
      List<? extends Source> sources,
      Shape shape,
      long fingerprint,
      Supplier<Cell> share,
      Addition addition,
      @Nullable Party recipient) {
    int rank = recipient == null ? Exchange.EVERYONE : rankOf(recipient);
    Probe probe = Probe.of(this);

    Cell sum =
        transcript.recordQuietly(
            () -> "reveal " + shape + (recipient == null ? "" : " to " + recipient.name()),
            () -> {
              transcript.digest().add(fingerprint);
              return exchange.reveal(share.get(), addition, rank);
            });
    if (probe != null) {
      probe.report("reveal", sources, List.of(), null, List::of);
    }
    machine.schedule().finish();
    return exchange.plays(rank) ? Optional.of(sum.words()) : Optional.empty();
  }
}
