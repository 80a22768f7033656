package io.crypten4j.nn.onnx.internal.model;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.TypeProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * All that the other parties are sent of a secret model in the clear. It is built anew from the
 * parts that a run needs. Inputs, outputs, nodes, parameters and public constants keep their names,
 * and the other values are numbered.
 */
public final class Outline {
  private static final int LAST_FORMAT = 13;

  private final Set<String> kept = new HashSet<>();
  private final Map<String, String> numbers = new HashMap<>();
  private final Map<String, String> originals = new HashMap<>();
  private final Map<String, TensorProto> constants = new LinkedHashMap<>();
  private final ModelProto model;
  private int count;

  /**
   * Outlines a model.
   *
   * @throws IllegalArgumentException if it cannot be made secret
   */
  public Outline(ModelFile file) {
    file.requireCanBeSecret();
    GraphProto graph = file.architecture().getGraph();
    graph.getInputList().forEach(input -> kept.add(input.getName()));
    kept.addAll(Graphs.outputs(graph));
    Map<String, TensorProto> unnamed = new HashMap<>();
    for (TensorProto tensor : graph.getInitializerList()) {
      if (Tensors.hasData(tensor)
          || tensor.getParameter()
          || tensor.getBuffer()
          || kept.contains(tensor.getName())) {
        kept.add(tensor.getName());
        constants.put(tensor.getName(), tensor);
      } else {
        unnamed.put(tensor.getName(), tensor);
      }
    }
    // In the order of their use, so that nothing ties a secret copy to its public original.
    GraphProto.Builder bare = bare(graph, unnamed);
    ModelProto.Builder outline =
        ModelProto.newBuilder()
            .setIrVersion(Math.min(file.architecture().getIrVersion(), LAST_FORMAT))
            .addOpsetImport(
                OperatorSetIdProto.newBuilder().setVersion(Graphs.opset(file.architecture())));
    if (Graphs.allNodes(graph).anyMatch(node -> !Graphs.isStandard(node.getDomain()))) {
      outline.addOpsetImportBuilder().setDomain(Graphs.RUNTIME_DOMAIN).setVersion(1);
    }
    model = outline.setGraph(bare.addAllInitializer(constants.values())).build();
  }

  private GraphProto.Builder bare(GraphProto graph, Map<String, TensorProto> unnamed) {
    GraphProto.Builder bare = GraphProto.newBuilder().setName("graph");
    graph
        .getInputList()
        .forEach(input -> bare.addInput(bare(input, name(input.getName(), unnamed))));
    for (NodeProto node : graph.getNodeList()) {
      NodeProto.Builder copy =
          NodeProto.newBuilder().setOpType(node.getOpType()).setName(Graphs.name(node));
      if (!Graphs.isStandard(node.getDomain())) {
        copy.setDomain(node.getDomain());
      }
      node.getInputList().forEach(input -> copy.addInput(name(input, unnamed)));
      node.getOutputList().forEach(output -> copy.addOutput(name(output, unnamed)));
      for (AttributeProto attribute : Attributes.read(node)) {
        copy.addAttribute(
            attribute.hasG()
                ? attribute.toBuilder().setG(bare(attribute.getG(), unnamed)).build()
                : attribute);
      }
      bare.addNode(copy);
    }
    graph
        .getOutputList()
        .forEach(output -> bare.addOutput(bare(output, name(output.getName(), unnamed))));
    return bare;
  }

  private static ValueInfoProto bare(ValueInfoProto value, String name) {
    ValueInfoProto.Builder bare = value.toBuilder().setName(name);
    if (value.getType().hasSequenceType()) {
      TypeProto.Tensor element = value.getType().getSequenceType().getElemType().getTensorType();
      bare.clearType()
          .getTypeBuilder()
          .getSequenceTypeBuilder()
          .getElemTypeBuilder()
          .getTensorTypeBuilder()
          .setElemType(element.getElemType());
    } else if (value.getType().getTensorType().hasShape()) {
      bare.getTypeBuilder()
          .getTensorTypeBuilder()
          .getShapeBuilder()
          .getDimBuilderList()
          .forEach(dim -> dim.clearDimParam());
    }
    return bare.build();
  }

  private String name(String original, Map<String, TensorProto> unnamed) {
    if (original.isEmpty() || kept.contains(original)) {
      return original;
    }
    String number = numbers.get(original);
    if (number == null) {
      do {
        number = "#" + count++;
      } while (kept.contains(number));
      numbers.put(original, number);
      originals.put(number, original);
      TensorProto constant = unnamed.get(original);
      if (constant != null) {
        constants.put(number, constant.toBuilder().setName(number).build());
      }
    }
    return number;
  }

  public ModelProto model() {
    return model;
  }

  /** The owner's name for one of the outline's values. */
  public String original(String name) {
    return originals.getOrDefault(name, name);
  }

  /** Its public constants, and then the attributes that are reals, as {@code node.attribute}. */
  public Map<String, PlainTensor> numbers() {
    Map<String, PlainTensor> all = new LinkedHashMap<>();
    constants.values().stream()
        .filter(Tensors::hasData)
        .forEach(tensor -> all.put(tensor.getName(), Tensors.decode(tensor)));
    for (NodeProto node : Graphs.allNodes(model.getGraph()).toList()) {
      for (AttributeProto attribute : node.getAttributeList()) {
        if (attribute.hasF() || attribute.getFloatsCount() > 0) {
          String name = node.getName() + "." + attribute.getName();
          all.put(
              all.containsKey(name) ? name + "#" + all.size() : name,
              attribute.hasF()
                  ? Plain.real(attribute.getF())
                  : PlainTensor.of(
                      attribute.getFloatsList().stream()
                          .mapToDouble(Float::doubleValue)
                          .toArray()));
        }
      }
    }
    return all;
  }
}
