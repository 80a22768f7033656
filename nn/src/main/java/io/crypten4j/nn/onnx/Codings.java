package io.crypten4j.nn.onnx;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Branches;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Signatures;
import io.crypten4j.nn.onnx.internal.model.ModelFile;
import io.crypten4j.nn.onnx.internal.model.Outline;
import io.crypten4j.nn.onnx.internal.wire.ValueCoding;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import io.crypten4j.nn.spi.CodedModel;
import io.crypten4j.nn.spi.InputCoding;
import io.crypten4j.nn.spi.OutputCoding;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs a graph on inputs as it declares them, or as their owner has coded them. */
final class Codings implements CodedModel {
  private final ModelFile file;
  private final Supplier<Map<String, Tensor>> constants;
  private final List<ValueInfoProto> declared;
  private final Map<String, InputCoding> inputs = new LinkedHashMap<>();
  private final Map<String, OutputCoding> outputs = new LinkedHashMap<>();
  private final List<String> results;
  private final Function<Map<String, Tensor>, List<Tensor>> graph;

  /** The function takes checked inputs, and gives all the graph's outputs. */
  Codings(
      ModelFile file,
      Supplier<Map<String, Tensor>> constants,
      Function<Map<String, Tensor>, List<Tensor>> graph) {
    this.file = file;
    this.constants = constants;
    this.declared = file.inputs();
    this.results = Graphs.outputs(file.architecture().getGraph());
    this.graph = graph;
    declared.forEach(input -> inputs.put(input.getName(), ofInput(input.getCoding())));
    file.architecture()
        .getGraph()
        .getOutputList()
        .forEach(output -> outputs.put(output.getName(), ofOutput(output.getCoding())));
  }

  private static InputCoding ofInput(ValueCoding coding) {
    return switch (coding.getKind()) {
      case TEXTS -> InputCoding.TEXTS;
      case FLOAT_ORDER ->
          coding.getWithValues() ? InputCoding.FLOAT_ORDER_AND_VALUE : InputCoding.FLOAT_ORDER;
      case DOUBLE_ORDER ->
          coding.getWithValues() ? InputCoding.DOUBLE_ORDER_AND_VALUE : InputCoding.DOUBLE_ORDER;
      case NUMBERS, REJECTIONS -> InputCoding.NUMBERS;
    };
  }

  private static OutputCoding ofOutput(ValueCoding coding) {
    return switch (coding.getKind()) {
      case TEXTS -> OutputCoding.TEXTS;
      case REJECTIONS -> OutputCoding.REJECTIONS;
      case NUMBERS, FLOAT_ORDER, DOUBLE_ORDER -> OutputCoding.NUMBERS;
    };
  }

  @Override
  public Map<String, InputCoding> inputs() {
    return Collections.unmodifiableMap(inputs);
  }

  @Override
  public Map<String, OutputCoding> outputs() {
    return Collections.unmodifiableMap(outputs);
  }

  /** The names of the outputs that have one of these codings. */
  List<String> outputs(OutputCoding... codings) {
    return results.stream()
        .filter(name -> Arrays.asList(codings).contains(outputs.get(name)))
        .toList();
  }

  InputCoding of(String input) {
    return inputs.getOrDefault(input, InputCoding.NUMBERS);
  }

  @Override
  public Map<String, Tensor> run(Map<String, Tensor> coded) {
    Map<String, Tensor> standIns = new HashMap<>(coded);
    standIns.replaceAll((name, words) -> of(name).isOrdered() ? cellsOf(name, words) : words);
    Map<String, Tensor> checked = Signatures.check(declared, standIns);
    checked.replaceAll(
        (name, values) -> of(name).isOrdered() ? Objects.requireNonNull(coded.get(name)) : values);
    Map<String, Tensor> all = named(checked);
    for (String name : outputs(OutputCoding.REJECTIONS)) {
      Tensor anyRejected = Objects.requireNonNull(all.get(name)).any();
      all.replaceAll((key, output) -> key.equals(name) ? output : withheld(output, anyRejected));
    }
    return all;
  }

  /**
   * A client that cheats would read the model where its owner allows no query. A graph may mix its
   * rows, so all are withheld.
   */
  private static Tensor withheld(Tensor output, Tensor anyRejected) {
    return Tensor.where(anyRejected, Tensor.full(Shape.of(), 0).to(output.dtype()), output);
  }

  @Override
  public byte[] digest() {
    Map<String, Tensor> values = constants.get();
    return ModelDigest.of(
        new Outline(file), name -> Objects.requireNonNull(values.get(name)).plain());
  }

  /** Reals in the shape that some words code. */
  private Tensor cellsOf(String name, Tensor words) {
    Shape cells = Shape.of(Arrays.copyOf(words.shape().toArray(), Math.max(0, words.dim() - 1)));
    if (words.dtype() != DType.INT || !of(name).shape(cells).equals(words.shape())) {
      throw new IllegalArgumentException(
          "the input '%s' is %s %s, which is not coded as %s"
              .formatted(name, words.dtype(), words.shape(), of(name)));
    }
    return Tensor.full(cells, 0);
  }

  /**
   * A rejected row is an error: at once if that is plain, and else when an output is about to
   * leave.
   */
  Map<String, Tensor> runUncoded(Map<String, Tensor> given) {
    Map<String, Tensor> all = named(Signatures.check(declared, given));
    for (String name : outputs(OutputCoding.REJECTIONS)) {
      Tensor rejected = Objects.requireNonNull(all.remove(name));
      if (rejected.isSecret()) {
        all.replaceAll((key, output) -> refusedWhere(output, rejected));
      } else {
        OutputCoding.requireNoneRejected(rejected.plain());
      }
    }
    return all;
  }

  private static Tensor refusedWhere(Tensor output, Tensor rejected) {
    Tensor marked =
        Tensor.of(
            Branches.refusedWhere(
                Value.of(output), Value.of(rejected), "a row has " + OutputCoding.CAUSE));
    // The second term is zero, and only passes the gradient on.
    return output.requiresGrad() ? marked.add(output.sub(output.detach())) : marked;
  }

  private Map<String, Tensor> named(Map<String, Tensor> checked) {
    Iterator<Tensor> values = graph.apply(checked).iterator();
    Map<String, Tensor> named = new LinkedHashMap<>();
    results.forEach(name -> named.put(name, values.next()));
    return named;
  }
}
