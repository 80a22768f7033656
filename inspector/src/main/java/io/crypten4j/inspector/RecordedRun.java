package io.crypten4j.inspector;

import io.crypten4j.core.Party;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.tensor.Observation;
import io.crypten4j.core.spi.tensor.Observer;
import io.crypten4j.core.spi.tensor.Simulated;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is recorded of one session. It keeps no reference to the session. Readers hold its lock,
 * which is never held while the program is paused.
 */
final class RecordedRun implements Observer {
  /** What does not change during a run. */
  record Setup(
      String title,
      boolean simulated,
      String protocol,
      List<String> parties,
      int fractionalBits,
      boolean canRestart,
      Link link) {}

  /** The network for which the page first estimates times. */
  record Link(double rttMs, double mbit) {}

  private static final int MAX_NODES_IN_GRAPH = 50_000;
  private static final int MAX_NODES = 200_000;
  private static final int MAX_GRAPHS = 200;

  private final Setup setup;
  private final Controls controls;

  private final List<RecordedGraph> graphs = new ArrayList<>();
  private final SnapshotCache cache = new SnapshotCache(Runtime.getRuntime().maxMemory() / 5);
  private final LossCurve losses = new LossCurve();
  private final PrecisionAdvice precision;
  private final Fault fault = new Fault();
  private @Nullable RecordedGraph open;
  private OperationCost forgotten = OperationCost.NONE;
  private int graphsMade;
  private int parts;
  private int steps;
  private long operations;
  private boolean justRevealed;
  private boolean failed;
  private boolean ended;

  RecordedRun(Session session, Controls controls, InspectorOptions options) {

    Settings settings = session.settings();
    boolean simulated = settings.protocol() == Protocol.SIMULATE;
    this.setup =
        new Setup(
            options
                .title()
                .orElseGet(() -> simulated ? "Simulation" : "Session at " + session.self().name()),
            simulated,
            settings.protocol().toString(),
            session.parties().stream().map(Party::name).toList(),
            settings.fractionalBits(),
            controls.canRestart(),
            new Link(options.rttMillis(), options.megabitsPerSecond()));
    this.controls = controls;

    this.precision = new PrecisionAdvice(settings.fractionalBits());
    if (!simulated) {
      // The other parties would wait for this one.
      controls.detach();
    }
  }

  @Override
  public Object operation(Observation seen) {
    controls.awaitTurn();
    Site site = Site.here(seen.name());
    Snapshot snapshot = snapshotOf(seen);
    RecordedOperation node;
    RecordedOperation.Tag tag;
    synchronized (this) {
      tag = new RecordedOperation.Tag(operations, site);
      node = add(seen, site, snapshot);
      fault.ran(node);
    }
    controls.after(node);
    return tag;
  }

  @Override
  public void refused(Observation seen, String why) {
    controls.awaitTurn();
    Site site = Site.here(seen.name());
    Snapshot snapshot = snapshotOf(seen);
    synchronized (this) {
      fault.refused(add(seen, site, snapshot), why);
    }
  }

  private static @Nullable Snapshot snapshotOf(Observation seen) {
    Simulated simulated = seen.simulated();
    return simulated == null ? null : new Snapshot(simulated);
  }

  private RecordedOperation add(Observation seen, Site site, @Nullable Snapshot snapshot) {
    RecordedOperation node = graphFor(seen, site).add(seen, site, snapshot);
    operations++;
    Simulated simulated = seen.simulated();
    if (simulated != null && snapshot != null) {
      cache.put(snapshot);
      precision.consider(node, snapshot.stats(), simulated.range());
    }
    return node;
  }

  /** A graph ends with a training step, or with its reveals unless its gradients follow. */
  private RecordedGraph graphFor(Observation seen, Site site) {
    boolean reveals = seen.name().equals("reveal");
    boolean begins = !reveals && !seen.name().equals("close") && site.phase() == Site.Phase.FORWARD;
    if (open != null && ((justRevealed && begins) || open.nodes().size() >= MAX_NODES_IN_GRAPH)) {
      closeGraph(() -> "Part " + ++parts);
    }
    justRevealed = reveals;
    if (open == null) {
      open = new RecordedGraph(graphsMade++, operations);
    }
    return open;
  }

  /** Returns the graph that now holds the open one's operations. */
  private @Nullable RecordedGraph closeGraph(Supplier<String> title) {
    RecordedGraph closed = open;
    open = null;
    if (closed == null) {
      return null;
    }
    for (RecordedGraph earlier : graphs) {
      if (earlier.isRepeatedBy(closed)) {
        cache.dropAll(earlier);
        earlier.absorb(closed);
        fault.folded(closed, earlier.nodes());
        return earlier;
      }
    }
    closed.name(title.get());
    graphs.add(closed);
    while (graphs.size() > MAX_GRAPHS
        || graphs.stream().mapToInt(graph -> graph.nodes().size()).sum() > MAX_NODES) {
      RecordedGraph rarest =
          Collections.min(
              graphs.subList(0, graphs.size() - 1), Comparator.comparing(RecordedGraph::runs));
      graphs.remove(rarest);
      cache.dropAll(rarest);
      forgotten = forgotten.plus(OperationCost.of(rarest.nodes()));
    }
    return closed;
  }

  @Override
  public void model(List<String> parts) {
    controls.names().addModel(parts);
  }

  @Override
  public synchronized void loss(double value) {
    losses.add(steps + 1, value);
  }

  @Override
  public void stepped() {
    RecordedOperation last;
    int step;
    synchronized (this) {
      step = ++steps;
      RecordedGraph graph = closeGraph(() -> "Training step " + step);
      last = graph == null ? null : graph.nodes().get(graph.nodes().size() - 1);
    }
    controls.afterTrainingStep(step, last);
  }

  @Override
  public synchronized void failed(String why) {
    failed = true;
    fault.causedBy(why);
    showEnd();
  }

  @Override
  public synchronized void ended(boolean badly) {
    closeGraph(() -> graphs.isEmpty() ? "Whole run" : "Last part");
    failed |= badly;
    ended = true;
    showEnd();
  }

  /** A failure's cause may be known before the session ends, or only after. */
  private void showEnd() {
    if (ended && failed) {
      controls.failed(fault.reason(setup.simulated()), fault.place());
    } else if (ended) {
      controls.finished(setup.fractionalBits());
    }
  }

  /** The operation that has overflowed or was just refused, whether or not the run is over. */
  synchronized Optional<RecordedOperation> culprit() {
    return fault.culprit();
  }

  Setup setup() {
    return setup;
  }

  Controls controls() {
    return controls;
  }

  /** The finished graphs, and then the one that is being recorded. */
  synchronized List<RecordedGraph> graphs() {
    return Stream.concat(graphs.stream(), Stream.ofNullable(open)).toList();
  }

  synchronized OperationCost cost() {
    return graphs().stream()
        .map(graph -> OperationCost.of(graph.nodes()))
        .reduce(forgotten, OperationCost::plus);
  }

  synchronized long operations() {
    return operations;
  }

  synchronized int steps() {
    return steps;
  }

  synchronized List<double[]> losses() {
    return losses.points();
  }

  synchronized Optional<PrecisionAdvice.Advice> advice() {
    boolean cutShort = setup.simulated() && (failed || fault.culprit().isPresent());
    return cutShort ? precision.afterFailure() : precision.advice();
  }
}
