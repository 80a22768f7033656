package io.crypten4j.core.internal.alarm;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Digest;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.layout.WordSource;
import io.crypten4j.core.internal.math.Multiplication;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Primitives;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A session's alarms. Operations raise them, and the planner follows which tensor depends on which.
 * Tests of small products and all fingerprints wait until many have gathered or a verdict is
 * wanted, so that a long chain of scalars pays for them once.
 */
public final class Alarms {
  /** A tensor keeps so many tests apart, before they join the rest. */
  private static final int MAX_ELEMENTWISE = 12;

  private static final int MAX_WAITING = 2048;
  private static final long MAX_WAITING_WORDS = 1 << 16;

  private record Postponed(Alarm alarm, Product product) {}

  private record Gate(Alarm alarm, Alarm test, Bits condition) {}

  private final Schedule schedule;
  private final Primitives primitives;
  private final Fingerprints fingerprints;
  private final Residues residues = new Residues();
  private final List<Alarm> raised = new ArrayList<>();
  private final List<Gate> gates = new ArrayList<>();

  /** By the number of bits that they drop. */
  private final Map<Integer, List<Postponed>> postponed = new TreeMap<>();

  private List<Alarm> waiting = new ArrayList<>();
  private long waitingWords;
  private long made;
  private Cell lastPlanned = new Cell(0, 0);
  private @Nullable String heard;

  /** The coins are public among the parties, and unknown to the dealer. */
  public Alarms(Schedule schedule, Primitives primitives, WordSource coins) {
    this.schedule = schedule;
    this.primitives = primitives;
    this.fingerprints = new Fingerprints(coins);
  }

  /** Makes the current operation fail where a bit is set, for this cause. */
  public void raise(Bits bits, String cause) {
    Alarm alarm = add(bits.length(), List.of());
    alarm.span = new Alarm.Span(bits, 0);
    raised.add(alarm);
    waitingWords += bits.share().length();
    if (schedule.peers().parties() == 1
        && heard == null
        && IntStream.range(0, Bits.wordsFor(alarm.length))
            .anyMatch(word -> alarm.word(word) != 0)) {
      heard = cause;
    }
  }

  /** Tests every element of a product by its residues, which costs about two more products. */
  public void testResidues(Product product, String cause) {
    if (!product.multiplication().equals(Multiplication.ELEMENTWISE)) {
      raise(residues.wrong(product), cause);
      return;
    }
    Alarm alarm = add(product.result().shape().numel(), List.of());
    raised.add(alarm);
    waitingWords += alarm.length;
    postponed
        .computeIfAbsent(
            product.exact().scale() - product.result().scale(), bits -> new ArrayList<>())
        .add(new Postponed(alarm, product));
  }

  /** In a simulation, the cause of the first alarm that has gone off since the last call. */
  public Optional<String> takeHeard() {
    Optional<String> cause = Optional.ofNullable(heard);
    heard = null;
    return cause;
  }

  /** Ends an operation, and gives what its result depends on. */
  public Suspicion settle(int elements, List<Suspicion> inherited) {
    Set<Alarm> whole = new LinkedHashSet<>();
    Set<Alarm> elementwise = new LinkedHashSet<>();
    for (Suspicion each : inherited) {
      elementwise.addAll(each.elementwise());
      whole.addAll(each.whole());
    }
    raised.forEach(alarm -> (alarm.length == elements ? elementwise : whole).add(alarm));
    raised.clear();
    whole.removeIf(alarm -> alarm.cleared);
    elementwise.removeIf(alarm -> alarm.cleared);
    if (elementwise.size() > MAX_ELEMENTWISE) {
      whole.addAll(elementwise);
      elementwise.clear();
    }
    Suspicion suspicion = new Suspicion(union(List.copyOf(whole)), List.copyOf(elementwise));
    if (waiting.size() > MAX_WAITING || waitingWords > MAX_WAITING_WORDS) {
      plan();
    }
    return suspicion;
  }

  /** Starts an operation, and forgets the alarms of one that was refused. */
  public void begin() {
    raised.clear();
    heard = null;
  }

  /**
   * What remains of an operand's suspicion where a condition chooses its elements. Tests that the
   * condition depends on remain whole anyway.
   */
  public Suspicion chosen(Suspicion operand, Suspicion ofCondition, Supplier<Bits> condition) {
    List<Alarm> kept = new ArrayList<>();
    Bits bits = null;
    for (Alarm test : operand.elementwise()) {
      if (!test.cleared && !ofCondition.elementwise().contains(test)) {
        bits = bits == null ? condition.get() : bits;
        Alarm gated = add(test.length, List.of());
        gates.add(new Gate(gated, test, bits));
        kept.add(gated);
      }
    }
    return new Suspicion(operand.whole(), kept);
  }

  /** Equal at all parties exactly when they ask about the same alarms. */
  public static long digest(List<Suspicion> suspicions) {
    Digest digest = new Digest();
    suspicions.forEach(each -> each.open().forEach(alarm -> digest.add(alarm.number)));
    return digest.value();
  }

  public static boolean isClear(Suspicion suspicion) {
    return suspicion.open().isEmpty();
  }

  /** Notes that the parties have learnt that these alarms are silent. */
  public static void clear(Suspicion suspicion) {
    suspicion.open().forEach(alarm -> alarm.cleared = true);
  }

  /**
   * One word for each group, which is zero unless one of its alarms has gone off. Never open it.
   */
  public Bits fingerprints(List<List<Suspicion>> groups) {
    List<Alarm> unions = new ArrayList<>();
    for (List<Suspicion> group : groups) {
      unions.add(add(0, group.stream().flatMap(each -> each.open().stream()).toList()));
    }
    plan();
    return Bits.ofWords(
        schedule.compute(
            unions.size(),
            () -> unions.stream().mapToLong(union -> union.fingerprint).toArray(),
            lastPlanned));
  }

  /** Plans all that waits. */
  public void plan() {
    if (waiting.isEmpty()) {
      return;
    }
    postponed.values().forEach(this::planTogether);
    postponed.clear();
    for (Gate gate : gates) {
      gate.alarm().span =
          new Alarm.Span(primitives.and(List.of(bitsOf(gate.test()), gate.condition())), 0);
    }
    gates.clear();
    List<Alarm> alarms = waiting;
    List<List<Alarm>> causes = alarms.stream().map(alarm -> alarm.causes).toList();
    List<Cell> inputs = new ArrayList<>(List.of(lastPlanned));
    for (Alarm alarm : alarms) {
      // Otherwise the latest alarm would keep the whole session's alive.
      alarm.causes = List.of();
      if (alarm.span != null) {
        inputs.add(alarm.span.bits().share());
      }
    }
    Supplier<long[]> work =
        () -> {
          for (int i = 0; i < alarms.size(); i++) {
            alarms.get(i).fingerprint = fingerprints.of(alarms.get(i), causes.get(i));
          }
          return new long[0];
        };
    lastPlanned = schedule.compute(0, work, inputs.toArray(Cell[]::new));
    waiting = new ArrayList<>();
    waitingWords = 0;
  }

  private void planTogether(List<Postponed> tests) {
    Bits wrong = residues.wrong(Residues.joined(tests.stream().map(Postponed::product).toList()));
    int from = 0;
    for (Postponed test : tests) {
      test.alarm().span = new Alarm.Span(wrong, from);
      from += test.alarm().length;
    }
  }

  private Bits bitsOf(Alarm test) {
    int words = Bits.wordsFor(test.length);
    return new Bits(
        test.length,
        schedule.compute(
            words,
            () -> IntStream.range(0, words).mapToLong(test::word).toArray(),
            Objects.requireNonNull(test.span).bits().share()));
  }

  private List<Alarm> union(List<Alarm> alarms) {
    return alarms.size() < 2 ? alarms : List.of(add(0, alarms));
  }

  private Alarm add(int length, List<Alarm> causes) {
    Alarm alarm = new Alarm(made++, length, causes);
    waiting.add(alarm);
    return alarm;
  }
}
