package io.crypten4j.core.internal.session;

import io.crypten4j.comm.Communicator;
import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.DealerLine;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.engine.Transcript;
import io.crypten4j.core.internal.fixed.Alarms;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.Members;
import io.crypten4j.core.internal.mpc.PartyKeys;
import io.crypten4j.core.internal.mpc.Scheme;
import io.crypten4j.core.spi.CostReading;
import io.crypten4j.core.spi.FailingSession;
import io.crypten4j.core.spi.audit.DisclosureKind;
import io.crypten4j.core.spi.audit.JobAudit;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Faults;
import io.crypten4j.core.spi.tensor.ops.SecretTensor;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A session at one party, whatever its protocol. */
final class PartySession implements Session, FailingSession, Context.Holder {

  private record Member(PartySession session, String name, int rank) implements Party {
    @Override
    public boolean isSelf() {
      Party running = session.placement.running();
      return running == null ? session.context.backend().plays(rank) : equals(running);
    }

    @Override
    public <T> Placed<T> run(Supplier<? extends T> code) {
      return session.placement.run(this, code);
    }

    @Override
    public <A, T> Placed<T> run(Placed<A> argument, Function<? super A, ? extends T> code) {
      Supplier<A> a = Handle.argument(this, argument);
      return run(() -> code.apply(a.get()));
    }

    @Override
    public <A, B, T> Placed<T> run(
        Placed<A> first, Placed<B> second, BiFunction<? super A, ? super B, ? extends T> code) {
      Supplier<A> a = Handle.argument(this, first);
      Supplier<B> b = Handle.argument(this, second);
      return run(() -> code.apply(a.get(), b.get()));
    }

    @Override
    public Placed<PlainTensor> revealHere(ArithmeticSharedTensor secret) {
      return session.placement.reveal(this, secret);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private final List<Party> parties;
  private final Settings settings;
  private final Schedule schedule;
  private final Context context;
  private final Inputs inputs;
  private final Placement placement;
  private final WordSource seeds;
  private final DealerLine dealer;
  private final @Nullable Communicator communicator;
  private final long openedNanos = System.nanoTime();
  private volatile boolean ended;
  private boolean confirmsDeclaredInputs;

  PartySession(Members members, Scheme.Started started, JobAudit audit) {
    List<String> names = members.parties();
    this.parties =
        IntStream.range(0, names.size())
            .<Party>mapToObj(rank -> new Member(this, names.get(rank), rank))
            .toList();
    this.settings = members.settings();
    this.communicator = members.communicator();
    this.dealer = started.dealer();
    Backend backend = started.backend();
    this.schedule = backend.schedule();
    this.seeds = started.keys().planning().stream(PartyKeys.SEED_STREAM);
    Alarms alarms =
        new Alarms(
            backend, started.keys().planning().stream(schedule.freshId()), communicator == null);
    this.context =
        new Context(
            this,
            new Planner(backend, alarms, settings.fractionalBits()),
            new Transcript(schedule),
            new Faults(),
            SecretTensor::new,
            audit);
    this.inputs = new Inputs(context);
    this.placement = new Placement(context, inputs);
  }

  @Override
  public Context context() {
    return context;
  }

  @Override
  public List<Party> parties() {
    return parties;
  }

  @Override
  public Party party(String name) {
    return parties.stream()
        .filter(party -> party.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no party '" + name + "'; the parties are " + parties));
  }

  @Override
  public Party party(int rank) {
    if (rank < 0 || rank >= parties.size()) {
      throw new IllegalArgumentException(
          "rank is " + rank + "; expected 0 to " + (parties.size() - 1));
    }
    return parties.get(rank);
  }

  @Override
  public Party self() {
    Party running = placement.running();
    return running == null ? parties.get(context.backend().rank()) : running;
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public ArithmeticSharedTensor share(Party owner, Supplier<PlainTensor> values) {
    placement.requireOutside();
    return inputs.share(owner, values);
  }

  @Override
  public ArithmeticSharedTensor share(
      Party owner, Shape shape, DType dtype, Supplier<PlainTensor> values) {
    placement.requireOutside();
    return confirmsDeclaredInputs
        ? inputs.shareConfirmed(owner, shape, dtype, values)
        : inputs.share(owner, shape, dtype, values);
  }

  void confirmDeclaredInputs() {
    confirmsDeclaredInputs = true;
  }

  Placement placement() {
    return placement;
  }

  @Override
  public byte[] revealFrom(Party owner, Supplier<byte[]> message) {
    placement.requireOutside();
    return inputs.announce(DisclosureKind.MESSAGE, "reveal from", owner, message);
  }

  @Override
  public long publicSeed() {
    placement.requireOutside();
    return context.transcript().record(() -> "publicSeed", () -> seeds.take(1)[0]);
  }

  @Override
  public void sync() {
    placement.requireOutside();
    context
        .transcript()
        .record(
            () -> "sync",
            () -> {
              context.planner().alarms().plan();
              context.backend().check();
              return true;
            });
    schedule.finish();
  }

  @Override
  public Cost cost() {
    return new CostReading(
        schedule.rounds(),
        schedule.bytes(),
        schedule.dealerBytes(),
        Duration.ofNanos(System.nanoTime() - openedNanos),
        Duration.ofNanos(context.backend().waitNanos()),
        Duration.ofNanos(dealer.waitNanos()));
  }

  @Override
  public void abort() {
    if (!ended) {
      ended = true;
      schedule.runner().stop();
      if (communicator != null) {
        communicator.abort("its program failed");
        communicator.close();
      }
      context.audit().ended(true);
      context.transcript().end(true);
      // A failure to close state must not hide why the session was aborted.
      placement.end();
    }
  }

  @Override
  public void close() {
    close(false);
  }

  @Override
  public void closeAsFailed() {
    close(true);
  }

  /** The last step has another name after a failure, so a party that has none does not pass it. */
  private void close(boolean failed) {
    if (ended) {
      return;
    }
    placement.requireOutside();
    try {
      // A failure that the program has already been given is not thrown at it again.
      if (!schedule.runner().hasReportedFailure()
          && schedule.bytes() <= settings.trafficLimitBytes()) {
        context.faults().requireAllReported();
        boolean jobFailed = failed || context.transcript().hasJustFailed();
        String step = failed ? "stop after a failure" : "close";
        context
            .transcript()
            .record(
                () -> step,
                () -> {
                  context.backend().check();
                  schedule.awaitDeliveries();
                  return context.backend().confirm();
                });
        schedule.finish();
        dealer.finish(jobFailed);
      }
    } catch (RuntimeException e) {
      abort();
      throw e;
    }
    ended = true;
    schedule.runner().stop();
    if (communicator != null) {
      communicator.close();
    }
    context
        .audit()
        .ended(
            failed
                || context.transcript().hasJustFailed()
                || schedule.runner().hasReportedFailure());
    context.transcript().end(failed || schedule.runner().hasReportedFailure());
    List<RuntimeException> failures = placement.end();
    if (!failures.isEmpty()) {
      failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
      throw failures.get(0);
    }
  }

  @Override
  public String toString() {
    return "Session[" + self() + " among " + parties + ", " + settings.protocol() + "]";
  }
}
