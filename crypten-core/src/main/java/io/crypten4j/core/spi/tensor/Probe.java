package io.crypten4j.core.spi.tensor;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.TensorValue;
import io.crypten4j.core.TrafficLimitException;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.engine.Transcript;
import io.crypten4j.core.spi.resources.Stopwatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Gathers what an observer may know of a session: in a real one, structure and cost alone. */
public final class Probe implements Transcript.Listener {
  private final Context context;
  private final Schedule schedule;
  private final Observer observer;
  private Stopwatch time = new Stopwatch();
  private long rounds;
  private long bytes;
  private long dealerBytes;

  private Probe(Context context, Observer observer) {
    this.context = context;
    this.observer = observer;
    this.schedule = context.backend().schedule();
    startNext();
  }

  /** From now on, tells the observer of every operation. */
  public static void attach(Session session, Observer observer) {
    Context context = Context.of(session);
    context.backend().schedule().runner().checkHealthy();
    if (context.transcript().listener() != null) {
      throw new IllegalStateException("this session already has an inspector");
    }
    context.transcript().listen(new Probe(context, observer));
  }

  /** The session's probe, if it is observed and the caller is not inside another operation. */
  public static @Nullable Probe of(Context context) {
    return context.transcript().listener() instanceof Probe probe
            && !context.transcript().inOperation()
        ? probe
        : null;
  }

  /**
   * In an observed simulation, works out a loss from these tensors in the clear. Anywhere else, the
   * formula is never called.
   */
  public static void loss(
      List<? extends TensorValue> tensors, ToDoubleFunction<List<PlainTensor>> formula) {
    for (Probe probe : observing(tensors)) {
      if (probe.context.isSimulated()) {
        probe.observer.loss(
            formula.applyAsDouble(
                tensors.stream()
                    .map(x -> Value.of(x) instanceof Secret secret ? secret.simulated() : x.plain())
                    .toList()));
      }
    }
  }

  /**
   * Tells the observer of a simulation a model's names. Anywhere else, they are never asked for.
   */
  public static void model(Session session, Supplier<List<String>> parts) {
    Probe probe = of(Context.of(session));
    if (probe != null && probe.context.isSimulated()) {
      probe.observer.model(parts.get());
    }
  }

  /** Tells the observer, if there is one, that the step that gave these values is over. */
  public static void stepped(List<? extends TensorValue> updated) {
    for (Probe probe : observing(updated)) {

      probe.observer.stepped();
    }
  }

  private static List<Probe> observing(List<? extends TensorValue> tensors) {
    List<Probe> probes = new ArrayList<>();
    for (TensorValue tensor : tensors) {
      Probe probe = Value.of(tensor) instanceof Secret secret ? of(secret.context()) : null;
      if (probe != null && !probes.contains(probe)) {
        probes.add(probe);
      }
    }
    return probes;
  }

  /**
   * Reports an operation.
   *
   * @param results the first is the one that is shown
   * @param intermediate a result of another kind, if there is one
   * @param simulated what is known of each result; asked for in a simulation only
   */
  public void report(
      String name,
      List<? extends Source> operands,
      List<Secret> results,
      @Nullable Intermediate intermediate,
      Supplier<List<Simulated>> simulated) {
    List<Simulated> known = context.isSimulated() ? simulated.get() : List.of();
    Simulated shown = known.isEmpty() ? null : known.get(0);

    Observation observation =
        new Observation(
            name,
            operands.stream().map(Source::asInput).toList(),
            results.stream()
                .findFirst()
                .map(y -> new Observation.Output(y.shape(), y.dtype(), y.fractionalBits()))
                .orElse(null),
            schedule.rounds() - rounds,
            schedule.bytes() - bytes,
            schedule.dealerBytes() - dealerBytes,
            time,
            shown);
    startNext();
    Object tag = observer.operation(observation);
    if (intermediate != null) {
      intermediate.madeBy(tag);
    }
    for (int i = 0; i < results.size(); i++) {
      Secret result = results.get(i);
      result.note(Trace.of(tag, result, known.isEmpty() ? null : known.get(i).exact()));
    }
  }

  /** Reports a tensor that enters the session, with a simulation's values before rounding. */
  public void input(String name, Secret input, Supplier<Plain> unrounded) {
    report(
        name,
        List.of(),
        List.of(input),
        null,
        () -> {
          Plain exact = unrounded.get();
          Simulated.Range range = new Simulated.Range(context.planner().rangeBits(), true);
          return List.of(new Simulated(input.simulated(), exact, exact, range, 0, null));
        });
  }

  private void startNext() {
    rounds = schedule.rounds();
    bytes = schedule.bytes();
    dealerBytes = schedule.dealerBytes();
    time = new Stopwatch();
    schedule.timeSteps(time);
  }

  @Override
  public void recorded(String description, @Nullable Object result) {

    if (result instanceof Secret secret) {
      input(description, secret, secret::simulated);
    } else {
      report(description, List.of(), List.of(), null, List::of);
    }
  }

  @Override
  public void refused(String description, RuntimeException cause) {
    refused(description, null, null, describe(cause));
  }

  /** Reports an input that is out of range. A real session keeps even the element's index back. */
  public void refusedInput(String name, Plain values, RuntimeException cause) {
    int bits = context.planner().rangeBits();
    if (!context.isSimulated()) {
      String why = "the " + name + " was refused; reals must be finite and smaller than 2^" + bits;
      refused(name, null, null, why);
      return;
    }
    String why = describe(cause);
    Simulated.Range range = new Simulated.Range(bits, true);
    refused(
        name,
        new Observation.Output(values.shape(), values.dtype(), context.planner().fractionalBits()),
        new Simulated(values, values, values, range, 0, new OverflowException(why)),
        why);
  }

  private void refused(
      String name, Observation.@Nullable Output output, @Nullable Simulated shown, String why) {
    observer.refused(
        new Observation(name, List.of(), output, 0, 0, 0, new Stopwatch(), shown), why);
  }

  /** Tells the session's observer, if it has or had one, what ended the program. */
  public static void failed(Session session, Throwable cause) {
    if (Context.of(session).transcript().lastListener() instanceof Probe probe) {
      probe.observer.failed(probe.describe(cause));
    }
  }

  /** A message may quote private data, except in the two types that promise not to. */
  private String describe(Throwable cause) {
    if (context.isSimulated()
        || cause instanceof PeerException
        || cause instanceof TrafficLimitException) {
      return cause.getMessage() == null ? cause.toString() : cause.getMessage();
    }
    return "The program failed with "
        + cause.getClass().getName()
        + ". Its message may be private, and is left out.";
  }

  @Override
  public void ended(boolean failed) {

    observer.ended(failed);
  }
}
