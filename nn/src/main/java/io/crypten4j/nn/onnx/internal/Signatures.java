package io.crypten4j.nn.onnx.internal;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.wire.TypeProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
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
                Objects.requireNonNull(given.get(input.getName())).to(dtype(input))));
    return typed;
  }
}
