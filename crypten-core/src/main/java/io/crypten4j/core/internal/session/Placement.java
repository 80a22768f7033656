package io.crypten4j.core.internal.session;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.spi.audit.DisclosureKind;
import io.crypten4j.core.spi.tensor.Context;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs plain code at one party, and holds a simulation to what separate hosts could do. */
final class Placement {
  private final Context context;
  private final Inputs inputs;
  private final Schedule schedule;
  private final OpenState state = new OpenState();
  private long handles;
  private volatile @Nullable Party running;
  private volatile boolean ended;

  Placement(Context context, Inputs inputs) {
    this.context = context;
    this.inputs = inputs;
    this.schedule = context.backend().schedule();
  }

  /** The party whose placed code is running now, if any. */
  @Nullable Party running() {
    return running;
  }

  <T> Placed<T> run(Party party, Supplier<? extends T> code) {
    AtomicReference<@Nullable T> result = new AtomicReference<>();
    perform(
        party,
        () -> {
          T value = Objects.requireNonNull(code.get(), "placed code must not return null");
          state.add(value);
          result.set(value);
        });
    return new Handle<T>(this, party, ++handles, result.get());
  }

  Placed<PlainTensor> reveal(Party party, ArithmeticSharedTensor secret) {
    requireOutside();
    PlainTensor values = secret.revealTo(party).orElse(null);
    return new Handle<PlainTensor>(this, party, ++handles, values);
  }

  /** A handle that neither sends anything nor closes its value. */
  <T> Placed<T> lend(Party party, @Nullable T value) {
    return new Handle<T>(this, party, ++handles, value);
  }

  /** Runs the code at its party. The others wait, and learn only whether it failed. */
  void perform(Party party, Runnable code) {
    perform("run at", party, code);
  }

  private void perform(String operation, Party party, Runnable code) {
    requireOutside();
    Supplier<byte[]> work =
        () -> {
          code.run();
          return new byte[0];
        };
    inputs.announce(DisclosureKind.STATUS, operation, party, confined(party, work));
  }

  /** Enters a step in the plan, so that parties who name different handles stop. */
  void enter(String step) {
    requireOutside();
    context.transcript().record(() -> step, () -> true);
  }

  /** Code that, while it runs, acts as this party and must keep off the session. */
  <T> Supplier<T> confined(Party party, Supplier<T> code) {
    return () -> {
      running = party;
      try {
        return code.get();
      } finally {
        running = null;
      }
    };
  }

  void requireOutside() {
    Party party = running;
    if (party != null) {
      throw new IllegalStateException(
          "code at " + party + " runs there alone, and cannot use the session or a handle");
    }
  }

  void release(Handle<?> handle, @Nullable Object value) {
    // After a failure there is nobody to tell, and the session's end closes the value.
    if (!ended && !schedule.runner().hasReportedFailure()) {
      perform("close " + handle + " at", handle.party(), () -> state.release(value));
    }
  }

  /** Closes all state, and returns the failures. */
  List<RuntimeException> end() {
    ended = true;
    return state.closeAll();
  }
}
