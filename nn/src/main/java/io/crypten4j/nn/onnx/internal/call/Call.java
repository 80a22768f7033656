package io.crypten4j.nn.onnx.internal.call;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.spi.resources.SizeLimit;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Narrowing;
import io.crypten4j.nn.onnx.internal.graph.ValueTypes;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One node as it runs: its inputs and attributes. An error thrown from here is given the node's
 * name.
 */
public final class Call {
  /** A graph attribute, ready to run on its own inputs inside a node's scope. */
  public interface Subgraph {
    List<Tensor> runInside(
        Map<String, Tensor> outer, SequenceHandles sequences, List<Tensor> arguments);
  }

  private final NodeProto node;
  private final int opset;
  private final ValueTypes types;
  private final Map<String, Subgraph> subgraphs;
  private final Map<String, Tensor> scope;
  private final SequenceHandles sequences;

  public Call(
      NodeProto node,
      int opset,
      ValueTypes types,
      Map<String, Subgraph> subgraphs,
      Map<String, Tensor> scope,
      SequenceHandles sequences) {
    this.node = node;
    this.opset = opset;
    this.types = types;
    this.subgraphs = subgraphs;
    this.scope = scope;
    this.sequences = sequences;
  }

  /** Runs code under the limit on sizes, and gives its errors the node's name. */
  public static List<Tensor> asNode(NodeProto node, Supplier<List<Tensor>> code) {
    return Graphs.callAs(node, () -> SizeLimit.enforced(code));
  }

  public int opset() {
    return opset;
  }

  /** The element type of the first output, unless the graph leaves it open. */
  public Optional<ElementType> resultType() {
    return types.ofOutput(node, 0);
  }

  /** A value on the way to the result, rounded or wrapped to the result's type. */
  public Tensor narrowed(Tensor partial) {
    return resultType().map(type -> Narrowing.to(type, partial)).orElse(partial);
  }

  /** The element type of an input, unless the graph leaves it open. */
  public Optional<ElementType> inputType(int position) {
    return types.ofInput(node, position);
  }

  /** The same node on other inputs, for an operator that is built on another. */
  public Call withInputs(List<Tensor> inputs) {
    NodeProto.Builder other = node.toBuilder().clearInput();
    Map<String, Tensor> values = new HashMap<>();
    for (Tensor input : inputs) {
      String name = "input " + values.size();
      other.addInput(name);
      values.put(name, input);
    }
    return new Call(other.build(), opset, types, subgraphs, values, sequences);
  }

  public int inputCount() {
    return node.getInputCount();
  }

  public int outputCount() {
    return node.getOutputCount();
  }

  public boolean hasInput(int position) {
    return position < node.getInputCount() && !node.getInput(position).isEmpty();
  }

  public boolean wantsOutput(int position) {
    return position < node.getOutputCount() && !node.getOutput(position).isEmpty();
  }

  public Tensor input(int position) {
    Tensor input = tensorOrSequence(position);
    if (sequences.behind(input).isPresent()) {
      throw new IllegalArgumentException(
          "its input '" + node.getInput(position) + "' is a sequence; expected a tensor");
    }
    return input;
  }

  public Tensor integerInput(int position) {
    Tensor x = input(position);
    if (x.dtype() != DType.INT) {
      throw new IllegalArgumentException(
          "its input " + position + " is " + x.dtype() + "; expected integers");
    }
    return x;
  }

  public @Nullable Tensor optionalInput(int position) {
    return hasInput(position) ? input(position) : null;
  }

  public SequenceHandles sequences() {
    return sequences;
  }

  public TensorSequence sequence(int position) {
    return sequences
        .behind(tensorOrSequence(position))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "its input '"
                        + node.getInput(position)
                        + "' is a tensor; expected a sequence"));
  }

  /** An input that is only passed on, and so may be a sequence's handle. */
  public Tensor tensorOrSequence(int position) {
    Tensor input = hasInput(position) ? scope.get(node.getInput(position)) : null;
    if (input == null) {
      throw new IllegalArgumentException("input " + position + " is missing");
    }
    return input;
  }

  public List<Tensor> inputs() {
    return IntStream.range(0, inputCount()).mapToObj(this::input).toList();
  }

  /** An input that must be public. */
  public PlainTensor setting(int position) {
    Tensor input = input(position);
    if (input.isSecret()) {
      throw new IllegalArgumentException(
          "its input '"
              + node.getInput(position)
              + "' is a setting and must be public, but depends on a secret");
    }
    return input.plain();
  }

  public boolean has(String attribute) {
    return Graphs.attribute(node, listed(attribute)).isPresent();
  }

  public long integer(String attribute, long otherwise) {
    return Attributes.integer(node, listed(attribute), otherwise);
  }

  /** An attribute that must be there. */
  public long integer(String attribute) {
    if (!has(attribute)) {
      throw new IllegalArgumentException("the attribute '" + attribute + "' is missing");
    }
    return integer(attribute, 0);
  }

  public double real(String attribute, double otherwise) {
    return Attributes.real(node, listed(attribute), otherwise);
  }

  public String text(String attribute, String otherwise) {
    return Attributes.text(node, listed(attribute), otherwise);
  }

  public long[] integers(String attribute, long... otherwise) {
    return Attributes.integers(node, listed(attribute), otherwise);
  }

  public double[] reals(String attribute, double... otherwise) {
    return Attributes.reals(node, listed(attribute), otherwise);
  }

  public List<String> texts(String attribute) {
    return Graphs.attribute(node, listed(attribute))
        .map(found -> found.getStringsList().stream().map(ByteString::toStringUtf8).toList())
        .orElse(List.of());
  }

  /** Runs a graph attribute on its own inputs, in order. It also sees this node's scope. */
  public List<Tensor> runSubgraph(String attribute, List<Tensor> inputs) {
    Subgraph subgraph = subgraphs.get(attribute);
    if (subgraph == null) {
      throw new IllegalArgumentException("the graph '" + attribute + "' is missing");
    }
    return subgraph.runInside(scope, sequences, inputs);
  }

  /** An attribute that is not listed would be missing, without a word, from a secret model. */
  private String listed(String attribute) {
    if (!Attributes.isRead(node, attribute)) {
      throw new IllegalStateException(
          node.getOpType() + " reads the unlisted attribute " + attribute);
    }
    return attribute;
  }
}
