package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.ExternalData;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Signatures;
import io.crypten4j.nn.onnx.internal.ml.cells.CellDomain;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.trace.CellSource;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.MlAttributes;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.ValueCoding;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The inputs and outputs of a lowered graph, with the codings that every party must know. */
final class ModelBorder {
  private final GraphProto file;
  private final GraphValues values;
  private final GraphDraft draft;
  private final TextValues texts;

  ModelBorder(GraphProto file, GraphValues values, TextValues texts) {
    this.file = file;
    this.values = values;
    this.draft = values.draft;
    this.texts = texts;
  }

  void readInputs(List<NodeProto> nodes, ExternalData external) {
    Set<String> constants =
        file.getInitializerList().stream().map(TensorProto::getName).collect(Collectors.toSet());
    Map<String, Integer> widths = new HashMap<>();
    for (NodeProto node : nodes) {
      if (MlLowering.isClassical(node) && node.getInputCount() > 0) {
        widths.merge(
            node.getInput(0), Preprocessors.width(new MlAttributes(node, external)), Math::max);
      }
    }
    for (ValueInfoProto given : file.getInputList()) {
      if (constants.contains(given.getName())) {
        continue;
      }
      ValueInfoProto.Builder input = draft.graph().addInputBuilder().mergeFrom(given);
      if (given.getType().getTensorType().getElemType() == TextValues.TYPE) {
        texts.add(given.getName(), new TextValues.Vocabulary(Set.of(), true, null));
        input.getTypeBuilder().getTensorTypeBuilder().setElemType(ElementType.INT64.code);
        input.getCodingBuilder().setKind(ValueCoding.Kind.TEXTS);
      }
      // A file may leave open a width that its first step fixes.
      List<Integer> sizes = Signatures.sizes(given);
      int width = widths.getOrDefault(given.getName(), 0);
      if (sizes.size() == 2 && sizes.get(1) < 0 && width > 1) {
        input
            .getTypeBuilder()
            .getTensorTypeBuilder()
            .getShapeBuilder()
            .getDimBuilder(1)
            .clear()
            .setDimValue(width);
      }
      ValueInfoProto read = input.build();
      ElementType.find(read.getType().getTensorType().getElemType())
          .ifPresent(type -> values.addInput(read, type, Signatures.sizes(read)));
    }
  }

  GraphProto finish(Encoders encoders) {
    GraphProto.Builder graph = draft.graph();
    for (ValueInfoProto given : file.getOutputList()) {
      ValueInfoProto.Builder output = graph.addOutputBuilder().mergeFrom(given);
      Optional<TextValues.Vocabulary> vocabulary = texts.find(given.getName());
      if (vocabulary.isPresent()) {
        spell(output, vocabulary.get(), encoders);
        continue;
      }
      values.numbers(given.getName());
      if (!given.getType().hasTensorType()) {
        output.getTypeBuilder().getTensorTypeBuilder().setElemType(ElementType.FLOAT.code);
      }
    }
    values
        .rejections
        .write()
        .ifPresent(
            name ->
                graph
                    .addOutputBuilder()
                    .setName(name)
                    .getCodingBuilder()
                    .setKind(ValueCoding.Kind.REJECTIONS));
    codeInputs();
    return graph
        .setName(file.getName())
        .addAllSparseInitializer(file.getSparseInitializerList())
        .build();
  }

  private void spell(
      ValueInfoProto.Builder output, TextValues.Vocabulary vocabulary, Encoders encoders) {
    String name = output.getName();
    if (vocabulary.open()) {
      throw new IllegalArgumentException(
          "its output '" + name + "' repeats an input's texts, of which only hashes are shared");
    }
    String spelt =
        vocabulary.spelt() != null
            ? vocabulary.spelt().get()
            : encoders.spell(name, vocabulary.texts());
    values.numbers(name);
    rename(Map.of(name, draft.freshName()));
    draft.define(name, spelt);
    output.clearType().getTypeBuilder().getTensorTypeBuilder().setElemType(ElementType.INT64.code);
    output.getCodingBuilder().setKind(ValueCoding.Kind.TEXTS);
  }

  /** Tests read a coded input as it comes, and all other nodes read its values. */
  private void codeInputs() {
    Map<String, CellSource> coded = new HashMap<>();
    draft.ordered().forEach(source -> coded.put(source.name(), source));
    Map<String, String> names = new HashMap<>();
    for (ValueInfoProto.Builder input : draft.graph().getInputBuilderList()) {
      CellSource source = coded.get(input.getName());
      if (source == null) {
        continue;
      }
      if (Graphs.outputs(file).contains(source.name())) {
        throw new IllegalArgumentException(
            "its input '" + source.name() + "' is also an output; put an Identity between them");
      }
      boolean valued = draft.isValued(source.name());
      boolean floats = source.domain() == CellDomain.FLOAT;
      input
          .getCodingBuilder()
          .setKind(floats ? ValueCoding.Kind.FLOAT_ORDER : ValueCoding.Kind.DOUBLE_ORDER)
          .setWithValues(valued);
      names.put(draft.cellsOf(source), source.name());
      if (valued) {
        names.put(source.name(), draft.node(MlOperators.VALUES, draft.cellsOf(source)));
      }
    }
    rename(names);
  }

  private void rename(Map<String, String> names) {
    UnaryOperator<String> renamed = name -> names.getOrDefault(name, name);
    GraphProto.Builder graph = draft.graph();
    for (int i = 0; i < graph.getNodeCount(); i++) {
      NodeProto node = graph.getNode(i);
      graph.setNode(
          i,
          Graphs.mapSubgraphs(node, inner -> Graphs.reading(inner, names)).toBuilder()
              .clearInput()
              .addAllInput(node.getInputList().stream().map(renamed).toList())
              .clearOutput()
              .addAllOutput(node.getOutputList().stream().map(renamed).toList()));
    }
    graph
        .getInitializerBuilderList()
        .forEach(tensor -> tensor.setName(renamed.apply(tensor.getName())));
  }
}
