package io.crypten4j.nn.onnx.internal.graph;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.TypeProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** The types and shapes that a graph declares for its inputs. */
public final class Signatures {
  private Signatures() {}

  public static DType dtype(ValueInfoProto input) {
    if (!input.getType().hasTensorType()) {
      throw new IllegalArgumentException("the input '" + input.getName() + "' is not a tensor");
    }
    return ElementType.of(input.getType().getTensorType().getElemType()).dtype;
  }

  /**
   * Symbolic sizes are -1. Exporters give one name to different sizes, so names are not compared.
   */
  public static List<Integer> sizes(ValueInfoProto input) {
    return input.getType().getTensorType().getShape().getDimList().stream()
        .map(
            dim ->
                dim.hasDimValue() && dim.getDimValue() >= 0
                    ? (int) Math.min(Integer.MAX_VALUE, dim.getDimValue())
                    : -1)
        .toList();
  }

  /** The given inputs in the declared types. */
  public static Map<String, Tensor> check(
      List<ValueInfoProto> declared, Map<String, Tensor> given) {
    List<String> names = declared.stream().map(ValueInfoProto::getName).toList();
    if (!given.keySet().equals(Set.copyOf(names))) {
      throw new IllegalArgumentException(
          "the model's inputs are "
              + names
              + ", but it was given "
              + given.keySet().stream().sorted().toList());
    }
    for (ValueInfoProto input : declared) {
      Tensor tensor = Objects.requireNonNull(given.get(input.getName()));
      TypeProto.Tensor type = input.getType().getTensorType();
      List<Integer> sizes = sizes(input);
      boolean fits =
          !type.hasShape()
              || (sizes.size() == tensor.dim()
                  && IntStream.range(0, tensor.dim())
                      .allMatch(d -> sizes.get(d) < 0 || sizes.get(d) == tensor.size(d)));
      if (!fits || (tensor.dtype() == DType.REAL && dtype(input) != DType.REAL)) {
        throw new IllegalArgumentException(
            "the input '"
                + input.getName()
                + "' is "
                + tensor.dtype()
                + " "
                + tensor.shape()
                + ", but the model takes "
                + dtype(input)
                + " "
                + sizes.toString().replace("-1", "any"));
      }
    }
    Map<String, Tensor> typed = new LinkedHashMap<>();
    declared.forEach(
        input ->
            typed.put(
                input.getName(),
                asDeclared(input, Objects.requireNonNull(given.get(input.getName())))));
    return typed;
  }

  /** Wrapping relies on operands that are in range, which only a plain one can be checked for. */
  private static Tensor asDeclared(ValueInfoProto input, Tensor given) {
    Tensor x = given.to(dtype(input));
    ElementType type = ElementType.of(input.getType().getTensorType().getElemType());
    if (x.isSecret() || !type.isNarrow()) {
      return x;
    }
    if (type.dtype == DType.REAL) {
      return Narrowing.to(type, x);
    }
    long[] values = x.plain().toLongs();
    for (int i = 0; i < values.length; i++) {
      if (type.wrapped(values[i]) != values[i]) {
        throw new IllegalArgumentException(
            "element "
                + i
                + " of the input '"
                + input.getName()
                + "' does not fit its type, "
                + type);
      }
    }
    return x;
  }

  /** A secret index that is out of range would silently give zeros, so its owner looks first. */
  public static void checkLookups(GraphProto graph, Map<String, Tensor> inputs) {
    Map<String, Tensor> indices = new HashMap<>(inputs);
    Map<String, String> sources = new HashMap<>();
    for (NodeProto node : graph.getNodeList()) {
      if (Set.of("Reshape", "Identity", "Unsqueeze", "Squeeze", "Flatten", "Transpose", "Cast")
              .contains(node.getOpType())
          && node.getInputCount() > 0
          && node.getOutputCount() > 0
          && indices.containsKey(node.getInput(0))) {
        indices.put(node.getOutput(0), indices.get(node.getInput(0)));
        sources.put(node.getOutput(0), sources.getOrDefault(node.getInput(0), node.getInput(0)));
      }
      Tensor index =
          node.getOpType().equals("Gather") && node.getInputCount() == 2
              ? indices.get(node.getInput(1))
              : null;
      long axis = Attributes.integer(node, "axis", 0);
      for (TensorProto table :
          index == null ? List.<TensorProto>of() : graph.getInitializerList()) {
        if (table.getName().equals(node.getInput(0)) && axis >= 0 && axis < table.getDimsCount()) {
          requireBelow(
              sources.getOrDefault(node.getInput(1), node.getInput(1)),
              Objects.requireNonNull(index),
              table.getDims((int) axis));
        }
      }
    }
  }

  private static void requireBelow(String name, Tensor index, long size) {
    long[] values = index.plain().toLongs();
    for (int i = 0; i < values.length; i++) {
      if (values[i] < -size || values[i] >= size) {
        throw new IllegalArgumentException(
            "element "
                + i
                + " of the input '"
                + name
                + "' is outside the "
                + size
                + " rows of the table that it indexes");
      }
    }
  }
}
