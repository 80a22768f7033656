package io.crypten4j.core.spi.tensor;

import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Transcript;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.spi.audit.JobAudit;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that a secret value needs of its session. */
public record Context(
    Session session,
    Planner planner,
    Transcript transcript,
    Faults faults,
    Secret.Factory secrets,
    JobAudit audit) {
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

  public Backend backend() {
    return planner.backend();
  }

  public int fractionalBits() {
    return planner.fractionalBits();
  }

  public int rangeBits() {
    return planner.rangeBits();
  }

  public Secret secret(Limbs limbs, DType dtype) {
    return secrets.make(this, limbs, dtype);
  }

  public Secret secret(Fixed fixed, DType dtype) {
    return secret(Limbs.of(fixed), dtype);
  }

  /** Notes that all parties are about to throw an error that leaves the session usable. */
  public void failTogether() {
    transcript.failTogether();
  }

  /** Runs all that is planned, and waits for it. */
  public void finish() {
    backend().schedule().finish();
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
      DType dtype,
      Shape shape,
      long fingerprint,
      IntFunction<Supplier<long[]>> revealTo,
      @Nullable Party recipient) {
    int rank = recipient == null ? Backend.EVERYONE : rankOf(recipient);
    Probe probe = Probe.of(this);

    Supplier<long[]> sum =
        transcript.recordQuietly(
            () -> "reveal " + shape + (recipient == null ? "" : " to " + recipient.name()),
            () -> {
              audit.reveal(recipient == null ? null : recipient.name(), dtype, shape);
              transcript.digest().add(fingerprint);
              return revealTo.apply(rank);
            });
    if (probe != null) {
      probe.report("reveal", sources, List.of(), null, List::of);
    }
    finish();
    return backend().plays(rank) ? Optional.of(sum.get()) : Optional.empty();
  }
}
