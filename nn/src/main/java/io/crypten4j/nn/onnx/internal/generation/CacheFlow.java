package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Caches;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Follows the cache through one run of a graph, and keeps its opening wherever it is joined or
 * reshaped.
 */
final class CacheFlow {
  /** The values that hold nothing but cached keys or values. */
  private final Set<String> cached = new HashSet<>();

  /** The values whose place in the scope is taken by a stand-in. */
  private final Map<String, CachedTensor> stacks = new HashMap<>();

  void enter(String name, CachedTensor tensor, Map<String, Tensor> scope) {
    scope.put(name, note(name, tensor));
  }

  private Tensor note(String name, CachedTensor tensor) {
    cached.add(name);
    if (tensor.isStack()) {
      stacks.put(name, tensor);
    }
    return tensor.standIn();
  }

  CachedTensor leave(String name, Tensor value) {
    return stacks.getOrDefault(name, CachedTensor.of(value));
  }

  boolean holds(String name) {
    return cached.contains(name);
  }

  void follow(String from, String to) {
    if (holds(from)) {
      cached.add(to);
    }
  }

  /**
   * Runs a node that joins to the cache or takes a stack apart. Any other gets its stacks whole.
   */
  Optional<List<Tensor>> run(NodeRun run) {
    Optional<List<Tensor>> layers = layers(run);
    if (layers.isEmpty()) {
      for (String name : Graphs.reads(run.node())) {
        CachedTensor stack = stacks.remove(name);
        if (stack != null) {
          run.scope().put(name, stack.joined());
        }
      }
    }
    // While it is empty the cache is plain, and passes through the ordinary operators.
    if (layers.isPresent() || (run.has(0) && holds(run.name(0)) && run.raw(0).numel() == 0)) {
      run.node().getOutputList().forEach(output -> follow(run.name(0), output));
    }
    return layers.or(
        () ->
            run.operator().equals("Concat") && holds(run.name(0)) ? joined(run) : Optional.empty());
  }

  private Optional<List<Tensor>> layers(NodeRun run) {
    CachedTensor stack = stacks.get(run.name(0));
    if (stack == null
        || !Set.of("Gather", "Split").contains(run.operator())
        || run.call().integer("axis", 0) != 0) {
      return Optional.empty();
    }
    List<Tensor> parts = stack.parts();
    if (run.operator().equals("Split") && run.node().getOutputCount() == parts.size()) {
      return Optional.of(parts)
          .filter(all -> run.ordinary().get().stream().allMatch(part -> part.size(0) == 1));
    }
    if (!run.operator().equals("Gather") || run.raw(1).isSecret() || run.raw(1).dim() != 0) {
      return Optional.empty();
    }
    long layer = run.raw(1).plain().toLongs()[0];
    return layer < 0 || layer >= parts.size()
        ? Optional.empty()
        : run.giving(parts.get((int) layer).squeeze(0));
  }

  private Optional<List<Tensor>> joined(NodeRun run) {
    List<Tensor> parts =
        IntStream.range(0, run.node().getInputCount()).mapToObj(run::settled).toList();
    int axis = NodeArguments.axis(run.call().integer("axis", 0), parts.get(0).dim());
    Shape layer = parts.get(0).shape().with(0, 1);
    boolean stacked =
        axis == 0
            && run.node().getInputList().stream().allMatch(this::holds)
            && parts.stream().allMatch(part -> part.shape().equals(layer));
    CachedTensor whole =
        stacked
            ? new CachedTensor(parts)
            : CachedTensor.of(
                Tensor.of(Caches.extend(parts.stream().map(Value::of).toList(), axis)));
    return run.giving(note(run.node().getOutput(0), whole));
  }

  /** The results of a node that only moves its first input. */
  List<Tensor> moved(NodeRun run) {
    if (!holds(run.name(0)) || !run.operator().equals("Reshape")) {
      return run.ordinary().get();
    }
    Tensor x = run.raw(0);
    run.scope().put(run.name(0), Tensor.full(x.shape(), 0));
    Shape shape = run.ordinary().get().get(0).shape();
    run.scope().put(run.name(0), x);
    return List.of(Tensor.of(Caches.reshape(Value.of(x), shape)));
  }
}
