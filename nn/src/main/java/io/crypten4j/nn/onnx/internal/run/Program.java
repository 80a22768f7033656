package io.crypten4j.nn.onnx.internal.run;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Scopes;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.SequenceHandles;
import io.crypten4j.nn.onnx.internal.call.TensorSequence;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.graph.ValueTypes;
import io.crypten4j.nn.onnx.internal.ops.Operators;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * A checked graph, ready to run. It skips what no output needs, and drops each value after its last
 * use.
 */
public final class Program implements Call.Subgraph {
  /** A node, or several that were recognised as one function. */
  record Instruction(NodeProto node, Function<Call, List<Tensor>> apply) {}

  private record Step(
      Instruction instruction, Map<String, Call.Subgraph> subgraphs, List<String> lastUses) {}

  private final int opset;
  private final ValueTypes types;
  private final List<String> inputs;
  private final List<String> outputs;
  private final Set<String> outerNames;
  private final Deque<Step> steps = new ArrayDeque<>();

  private Program(GraphProto graph, int opset, ValueTypes types, SecretFactors factors) {
    this.opset = opset;
    this.types = types;
    inputs = graph.getInputList().stream().map(ValueInfoProto::getName).toList();
    outputs = Graphs.outputs(graph);
    outerNames = Graphs.freeNames(graph);
    Fusions fusions = new Fusions(graph, opset);

    Set<String> needed = new HashSet<>(outputs);
    for (int i = graph.getNodeCount() - 1; i >= 0; i--) {
      NodeProto node = graph.getNode(i);
      if (node.getOutputList().stream().noneMatch(needed::contains)) {
        continue;
      }
      Instruction instruction =
          fusions
              .endingAt(node)
              .or(() -> factors.productAt(node))
              .orElseGet(
                  () ->
                      new Instruction(
                          node, Operators.find(node.getOpType()).orElseThrow().apply()));
      Map<String, Call.Subgraph> subgraphs = new HashMap<>();
      node.getAttributeList().stream()
          .filter(AttributeProto::hasG)
          .forEach(
              each ->
                  subgraphs.put(
                      each.getName(),
                      new Program(
                          each.getG(),
                          opset,
                          types.inside(node, each.getName()).orElseThrow(),
                          factors)));
      steps.push(
          new Step(
              instruction,
              subgraphs,
              Graphs.reads(instruction.node()).stream().filter(needed::add).toList()));
    }
  }

  public static Program of(ModelProto architecture) {
    GraphProto graph = architecture.getGraph();
    return new Program(
        graph, Graphs.opset(architecture), ValueTypes.of(graph), new SecretFactors(graph));
  }

  /**
   * The nodes that work on the inputs or on secret constants, without those that are fused into
   * others or only give another view.
   */
  public static List<String> namesOfSecretSteps(ModelProto architecture) {
    Program program = of(architecture);
    Set<String> secret = new HashSet<>(program.inputs);
    architecture.getGraph().getInitializerList().stream()
        .filter(tensor -> !Tensors.hasData(tensor))
        .forEach(tensor -> secret.add(tensor.getName()));
    List<String> names = new ArrayList<>();
    for (Step step : program.steps) {
      NodeProto node = step.instruction().node();
      if (!node.getOpType().matches("Shape|Size")
          && Graphs.reads(node).stream().anyMatch(secret::contains)) {
        secret.addAll(node.getOutputList());
        if (!node.getOpType()
            .matches("Identity|Dropout|Flatten|Reshape|Squeeze|Unsqueeze|Transpose")) {
          names.add(Graphs.name(node));
        }
      }
    }
    return names;
  }

  /** Takes over the map, which holds the inputs and the constants. */
  public List<Tensor> run(Map<String, Tensor> scope) {
    return run(scope, Interceptor.NONE);
  }

  public List<Tensor> run(Map<String, Tensor> scope, Interceptor interceptor) {
    SequenceHandles sequences = new SequenceHandles();
    List<Tensor> results = runSteps(scope, sequences, interceptor);
    for (int i = 0; i < results.size(); i++) {
      if (sequences.behind(results.get(i)).isPresent()) {
        throw TensorSequence.refusedAsOutput(outputs.get(i));
      }
    }
    return results;
  }

  private List<Tensor> runSteps(
      Map<String, Tensor> scope, SequenceHandles sequences, Interceptor interceptor) {
    SizeForecast forecast = new SizeForecast(scope);
    for (Step step : steps) {
      NodeProto node = step.instruction().node();
      Call.asNode(
          node,
          () -> {
            forecast.add(node);
            return List.of();
          });
    }
    for (Step step : steps) {
      NodeProto node = step.instruction().node();
      Call call = new Call(node, opset, types, step.subgraphs(), scope, sequences);
      List<Tensor> results =
          Scopes.within(
              new Scopes.Layer(Graphs.name(node)), () -> apply(step, call, scope, interceptor));
      for (int i = 0; i < node.getOutputCount(); i++) {
        if (i < results.size()) {
          scope.put(node.getOutput(i), results.get(i));
        } else if (!node.getOutput(i).isEmpty()) {
          throw new IllegalArgumentException(
              Graphs.describe(node) + ": its output " + i + " is not supported");
        }
      }
      step.lastUses().forEach(scope::remove);
    }
    return outputs.stream().map(name -> Objects.requireNonNull(scope.get(name))).toList();
  }

  private List<Tensor> apply(
      Step step, Call call, Map<String, Tensor> scope, Interceptor interceptor) {
    NodeProto node = step.instruction().node();

    return Call.asNode(
        node,
        () ->
            interceptor.run(
                node,
                call,
                scope,
                () -> TypedResults.of(node, types, call, step.instruction().apply().apply(call))));
  }

  @Override
  public List<Tensor> runInside(
      Map<String, Tensor> outer, SequenceHandles sequences, List<Tensor> arguments) {
    if (arguments.size() != inputs.size()) {
      throw new IllegalArgumentException(
          "its subgraph takes " + inputs.size() + " inputs, not " + arguments.size());
    }
    Map<String, Tensor> scope = new HashMap<>();
    outerNames.forEach(name -> scope.put(name, Objects.requireNonNull(outer.get(name))));
    for (int i = 0; i < inputs.size(); i++) {
      scope.put(inputs.get(i), arguments.get(i));
    }
    return runSteps(scope, sequences, Interceptor.NONE);
  }
}
