package io.crypten4j.inspector;

import io.crypten4j.core.spi.resources.Stopwatch;
import io.crypten4j.core.spi.tensor.Observation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One operation of a graph, over all the runs of that graph. */
final class RecordedOperation {
  /** What a result carries through the program. It holds no graph, so old ones can be freed. */
  record Tag(long number, Site site) {}

  /** An operand, and the index of the node that made it, if that is in the same graph. */
  record Input(@Nullable Integer node, int[] shape, boolean secret) {}

  private final String operation;
  private final Site site;
  private final List<Input> inputs;
  private final Observation.@Nullable Output output;
  private final Stopwatch time;
  private final List<Integer> users = new ArrayList<>();
  private final RecordedGraph graph;
  private final int index;
  private OperationCost cost;
  private @Nullable Stats stats;
  private @Nullable Snapshot snapshot;

  RecordedOperation(
      RecordedGraph graph,
      Observation seen,
      Site site,
      List<Input> inputs,
      @Nullable Snapshot snapshot) {
    this.graph = graph;
    this.index = graph.nodes().size();
    this.operation = seen.name();
    this.site = site;
    this.inputs = inputs;
    this.output = seen.output();
    this.time = seen.time();
    this.cost = new OperationCost(seen.rounds(), seen.bytes(), seen.dealerBytes(), 0);
    this.snapshot = snapshot;
    this.stats = snapshot == null ? null : snapshot.stats();
  }

  /** Adds the cost of a later run, keeps the worse statistics, and takes its values. */
  void absorb(RecordedOperation later) {
    cost = cost.plus(later.cost);
    later.time.mergeInto(time);
    if (stats != null && later.stats != null) {
      stats = stats.worst(later.stats);
    }
    snapshot = later.snapshot;
  }

  /** Equal for the same operation in two runs of one graph. */
  long signature() {
    long hash = Objects.hash(operation, site.path(), site.phase().name(), output);
    for (Input input : inputs) {
      hash = 1_000_003 * hash + Objects.hash(input.node(), Arrays.hashCode(input.shape()));
    }
    return hash;
  }

  String layerName() {
    return String.join("/", site.path());
  }

  String describe() {
    return layerName().equals(operation) ? operation : operation + " in " + layerName();
  }

  RecordedGraph graph() {
    return graph;
  }

  int index() {
    return index;
  }

  String operation() {
    return operation;
  }

  Site site() {
    return site;
  }

  List<Input> inputs() {
    return inputs;
  }

  List<Integer> users() {
    return users;
  }

  Observation.@Nullable Output output() {
    return output;
  }

  OperationCost cost() {
    return cost.plus(new OperationCost(0, 0, 0, time.seconds()));
  }

  @Nullable Stats stats() {
    return stats;
  }

  @Nullable Snapshot snapshot() {
    return snapshot;
  }
}
