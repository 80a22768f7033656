package io.crypten4j.core.internal.fixed;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Digest;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitMap;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.PackedBits;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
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

  private record Postponed(Alarm alarm, TestedProduct product) {}

  private record Gate(Alarm alarm, Alarm test, BitShare condition) {}

  private final Backend backend;
  private final boolean simulated;
  private final Fingerprints fingerprints;
  private final Residues residues;
  private final List<Alarm> raised = new ArrayList<>();
  private final List<Gate> gates = new ArrayList<>();

  /** By the number of bits that they drop. */
  private final Map<Integer, List<Postponed>> postponed = new TreeMap<>();

  private List<Alarm> waiting = new ArrayList<>();
  private long waitingWords;
  private long made;

  private @Nullable String heard;

  /** The coins are public among the parties, and unknown to the dealer. */
  public Alarms(Backend backend, WordSource coins, boolean simulated) {
    this.backend = backend;
    this.simulated = simulated;
    this.fingerprints = new Fingerprints(backend, coins);
    this.residues = new Residues(coins);
  }

  /** Makes the current operation fail where a bit is set, for this cause. */
  public void raise(BitShare bits, String cause) {
    Alarm alarm = add(bits.length(), List.of());
    alarm.span = new Alarm.Span(bits, 0);
    raised.add(alarm);
    waitingWords += bits.wordCount();
    if (simulated
        && heard == null
        && Arrays.stream(PackedBits.slice(backend.peek(bits), 0, alarm.length))
            .anyMatch(word -> word != 0)) {
      heard = cause;
    }
  }

  /** Tests every element of a product by its residues, which costs about two more products. */
  public void testResidues(TestedProduct product, String cause) {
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

  /** Tests a product of two secrets as surely, a row at a time, which costs about one rounding. */
  public void testRows(TestedProduct product, String cause) {
    if (product.result().shape().rank() == 0) {
      testResidues(product, cause);
    } else if (product.result().shape().numel() > 0) {
      raise(residues.wrongRows(product), cause);
    }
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
  public Suspicion chosen(Suspicion operand, Suspicion ofCondition, Supplier<BitShare> condition) {
    List<Alarm> kept = new ArrayList<>();
    BitShare bits = null;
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
  public BitShare fingerprints(List<List<Suspicion>> groups) {
    List<Alarm> unions = new ArrayList<>();
    for (List<Suspicion> group : groups) {
      unions.add(add(0, group.stream().flatMap(each -> each.open().stream()).toList()));
    }
    int planned = waiting.size();
    plan();
    Layout last =
        Layout.dense(Shape.of(planned)).slice(0, planned - unions.size(), unions.size(), 1);
    return backend.apply(
        new BitMap.Moved(new LinearMap.View(last)),
        Objects.requireNonNull(unions.get(0).fingerprints));
  }

  /**
   * One word for each line of each vector, which is zero unless a bit of the line is set. Never
   * open it.
   */
  public BitShare fingerprintsOfLines(List<BitShare> vectors, int lines) {
    return fingerprints.ofLines(vectors, lines);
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
          new Alarm.Span(backend.and(List.of(gate.test().bits(backend), gate.condition())), 0);
    }
    gates.clear();
    fingerprints.plan(waiting);
    waiting = new ArrayList<>();
    waitingWords = 0;
  }

  private void planTogether(List<Postponed> tests) {
    BitShare wrong =
        residues.wrong(Residues.joined(tests.stream().map(Postponed::product).toList()));
    int from = 0;
    for (Postponed test : tests) {
      test.alarm().span = new Alarm.Span(wrong, from);
      from += test.alarm().length;
    }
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
