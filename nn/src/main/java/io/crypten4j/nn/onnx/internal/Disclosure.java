package io.crypten4j.nn.onnx.internal;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.ops.Operators;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides which of a secret model's constants the other parties may learn. */
public final class Disclosure {
  /** An additive attention mask is zeros and one number at least this far below. */
  private static final double MASKED = -1e4;

  private Disclosure() {}

  static boolean isWeight(Constants.Constant constant) {
    Shape shape = constant.values().shape();
    if (constant.origin() == Constants.Origin.FILLER || shape.numel() == 0) {
      return false;
    }
    ElementType type = ElementType.of(constant.typeCode());
    if (type.dtype != DType.REAL) {
      // Shapes and indices are never bytes, and quantised weights are.
      return type.dtype == DType.INT
          && type.bytes == 1
          && shape.numel() > 1
          && !isTriangle(constant.values());
    }
    if (shape.numel() == 1) {
      // Such as the bias of a layer with one output.
      return constant.origin() == Constants.Origin.INITIALIZER
          && shape.rank() > 0
          && !(Math.abs(constant.values().item()) >= -MASKED);
    }
    return !isAdditiveMask(constant.values()) && !isTriangle(constant.values());
  }

  private static boolean isAdditiveMask(PlainTensor values) {
    double[] elements = values.toDoubles();
    double lowest = Arrays.stream(elements).min().orElseThrow();
    return lowest <= MASKED
        && Arrays.stream(elements).allMatch(element -> element == 0 || element == lowest);
  }

  /** Ones on and below the diagonal, and zeros above it: a causal mask. */
  private static boolean isTriangle(PlainTensor values) {
    Shape shape = values.shape();
    if (shape.rank() < 2 || shape.size(-1) < 2 || shape.size(-1) != shape.size(-2)) {
      return false;
    }
    int size = shape.size(-1);
    double[] elements = values.toDoubles();
    return IntStream.range(0, elements.length)
        .allMatch(i -> elements[i] == (i % size <= i / size % size ? 1 : 0));
  }

  /**
   * The names whose values decide an operator's settings. The search stops where only a shape is
   * read, and at what is computed from an input's reals: a graph that needs that in the clear is
   * refused when it runs, and does not get its weights disclosed.
   */
  public static Set<String> settings(ModelProto model) {
    List<NodeProto> nodes = Graphs.allNodes(model.getGraph()).toList();
    Set<String> data =
        model.getGraph().getInputList().stream()
            .filter(Disclosure::isData)
            .map(ValueInfoProto::getName)
            .collect(Collectors.toCollection(HashSet::new));
    for (NodeProto node : nodes) {
      if (valuesRead(node).anyMatch(data::contains)) {
        data.addAll(node.getOutputList());
      }
    }
    data.remove("");
    Set<String> settings = new HashSet<>();
    for (int i = nodes.size() - 1; i >= 0; i--) {
      NodeProto node = nodes.get(i);
      Operator operator = Operators.find(node.getOpType()).orElseThrow();
      IntStream.range(0, node.getInputCount())
          .filter(operator::isSetting)
          .mapToObj(node::getInput)
          .forEach(settings::add);
      if (node.getOutputList().stream()
          .anyMatch(name -> !name.isEmpty() && settings.contains(name) && !data.contains(name))) {
        valuesRead(node).forEach(settings::add);
      }
    }
    return settings;
  }

  /** A single real may be a setting, such as a window's size. More of them are data. */
  private static boolean isData(ValueInfoProto input) {
    return Signatures.dtype(input) == DType.REAL
        && Signatures.sizes(input).stream().anyMatch(size -> size != 1);
  }

  private static Stream<String> valuesRead(NodeProto node) {
    return switch (node.getOpType()) {
      case "Shape", "Size", "EyeLike" -> Stream.of();
      case "CastLike" -> node.getInputList().stream().limit(1);
      default -> Graphs.reads(node).stream();
    };
  }
}
