package io.crypten4j.nn.onnx.internal.model;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.spi.format.MessageParts;
import io.crypten4j.nn.onnx.internal.disclosure.Disclosure;
import io.crypten4j.nn.onnx.internal.disclosure.FixedTables;
import io.crypten4j.nn.onnx.internal.disclosure.Flow;
import io.crypten4j.nn.onnx.internal.disclosure.LearntAttributes;
import io.crypten4j.nn.onnx.internal.disclosure.MaskPatterns;
import io.crypten4j.nn.onnx.internal.disclosure.SettingSources;
import io.crypten4j.nn.onnx.internal.disclosure.Trainables;
import io.crypten4j.nn.onnx.internal.graph.Constants;
import io.crypten4j.nn.onnx.internal.graph.ExternalData;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.ScaleInputs;
import io.crypten4j.nn.onnx.internal.graph.Signatures;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.ml.lowering.MlLowering;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A checked model, in two parts.
 *
 * @param architecture the graph. Every constant is an initializer of the main graph, and one that
 *     is secret has no data. Fields that the library does not know are gone
 * @param weights the secret constants' values, at their owner
 * @param refusal why the model cannot be made secret
 * @param externalFiles those from which weights were read, beside the model's own
 */
public record ModelFile(
    ModelProto architecture,
    Map<String, PlainTensor> weights,
    @Nullable String refusal,
    List<Path> externalFiles) {
  private static final long MAX_FILE_BYTES = Integer.MAX_VALUE - 16;
  static final int MAX_NODES = 1_000_000;
  static final int MAX_PARTS = 10_000_000;

  public static ModelFile read(Path path) {
    try {
      if (!Files.isRegularFile(path)) {
        throw new IllegalArgumentException("there is no such file");
      }
      if (Files.size(path) > MAX_FILE_BYTES) {
        throw new IllegalArgumentException(
            "it is larger than 2 GB; save its weights as external data");
      }
      ModelProto model = parse(Files.readAllBytes(path));
      ExternalData external = new ExternalData(path);
      return split(MlLowering.apply(LocalFunctions.inlined(model), external), external);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException(
          path + ": it is cut short or damaged, or is not an ONNX model", e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(path + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + path + ": " + e.getMessage(), e);
    }
  }

  /** Another party's architecture. */
  public static ModelFile received(byte[] bytes) throws InvalidProtocolBufferException {
    ModelProto architecture = parse(bytes);
    Graphs.opset(architecture);
    GraphProto graph = GraphCheck.sorted(architecture.getGraph());
    if (Graphs.allNodes(graph).anyMatch(ModelFile::holdsConstants)) {
      throw new IllegalArgumentException("it has constants outside its main graph's initializers");
    }
    graph.getInputList().forEach(Signatures::dtype);
    for (TensorProto tensor : graph.getInitializerList()) {
      Tensors.check(tensor);
    }
    return new ModelFile(
        architecture.toBuilder().setGraph(graph).build(), Map.of(), null, List.of());
  }

  private static boolean holdsConstants(NodeProto node) {
    return node.getOpType().equals("Constant")
        || Graphs.subgraphs(node).stream().anyMatch(graph -> graph.getInitializerCount() > 0);
  }

  private static ModelProto parse(byte[] bytes) throws InvalidProtocolBufferException {
    MessageParts parts = MessageParts.of(bytes, ModelProto.getDescriptor());
    if (parts.count(NodeProto.getDescriptor()) > MAX_NODES) {
      throw new IllegalArgumentException("it has more than " + MAX_NODES + " nodes");
    }
    if (parts.total() > MAX_PARTS) {
      throw new IllegalArgumentException(
          "it has more than " + MAX_PARTS + " parts, such as names, attributes and tensors");
    }
    CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes).newCodedInput();
    in.enableAliasing(true);
    ModelProto model = DiscardUnknownFieldsParser.wrap(ModelProto.parser()).parseFrom(in);
    if (model.getGraph().getOutputCount() == 0) {
      throw new IllegalArgumentException(
          "it has no graph with outputs: it is cut short, or is not an ONNX model");
    }
    return model;
  }

  private static ModelFile split(ModelProto model, ExternalData external) {
    int opset = Graphs.opset(model);
    Constants constants = new Constants(external);
    GraphProto bare = constants.extract(GraphCheck.sorted(model.getGraph()));
    GraphProto graph =
        BatchNormFolding.apply(WeightDequantization.apply(bare, opset, constants), constants);
    graph.getInputList().forEach(Signatures::dtype);
    Set<String> parameters = new HashSet<>(Trainables.of(graph, constants));
    parameters.removeAll(ScaleInputs.in(graph));
    Set<String> buffers =
        FixedTables.among(constants.named(parameters::contains), new Flow(graph, opset));
    GraphProto needed = Graphs.withUniqueNames(Graphs.pruned(graph), constants::freshName);
    Disclosure disclosure =
        new Disclosure(
            MaskPatterns.setApart(LearntAttributes.lifted(needed, constants), constants),
            opset,
            constants,
            parameters);
    // Before version 4 of the format, initializers had to be listed among the inputs.
    ModelProto architecture =
        model.toBuilder()
            .clearProducerName()
            .setIrVersion(Math.max(4, model.getIrVersion()))
            .setGraph(withBuffers(disclosure.graph(), buffers))
            .build();
    return new ModelFile(
        architecture, disclosure.secrets(), disclosure.refusal().orElse(null), external.files());
  }

  /** A buffer is as secret as a parameter. */
  private static GraphProto withBuffers(GraphProto graph, Set<String> buffers) {
    GraphProto.Builder marked = graph.toBuilder();
    marked.getInitializerBuilderList().stream()
        .filter(tensor -> buffers.contains(tensor.getName()))
        .forEach(tensor -> tensor.clearParameter().setBuffer(true));
    return marked.build();
  }

  /** Throws if the model's secret constants could not stay so in a run. */
  public void requireCanBeSecret() {
    if (refusal != null) {
      throw new IllegalArgumentException("the model cannot be made secret: " + refusal);
    }
  }

  /** Throws if a run could not keep all its inputs secret. */
  public void requireInputsCanBeSecret() {
    Optional<String> cause = settingSources().inputRefusal(inputs());
    if (cause.isPresent()) {
      throw new IllegalArgumentException("the model cannot run on secret inputs: " + cause.get());
    }
  }

  private SettingSources settingSources() {
    return new SettingSources(
        new Flow(architecture.getGraph(), Graphs.opset(architecture)), inputs());
  }

  /** The inputs whose values decide an operator's setting. */
  public Set<String> settingInputs() {
    SettingSources settings = settingSources();
    return inputs().stream()
        .map(ValueInfoProto::getName)
        .filter(name -> settings.settingOf(name).isPresent())
        .collect(Collectors.toSet());
  }

  public PlainTensor weight(String name) {
    return Objects.requireNonNull(weights.get(name));
  }

  public ModelFile withoutWeights() {
    return new ModelFile(architecture, Map.of(), refusal, externalFiles);
  }

  public List<ValueInfoProto> inputs() {
    Set<String> constants =
        architecture.getGraph().getInitializerList().stream()
            .map(TensorProto::getName)
            .collect(Collectors.toSet());
    return architecture.getGraph().getInputList().stream()
        .filter(input -> !constants.contains(input.getName()))
        .toList();
  }

  @Override
  public String toString() {
    return "ModelFile";
  }
}
