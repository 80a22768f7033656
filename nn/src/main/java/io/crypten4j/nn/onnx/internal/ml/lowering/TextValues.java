package io.crypten4j.nn.onnx.internal.ml.lowering;

import com.google.protobuf.ByteString;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.Texts;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.ml.cells.PaddedSizes;
import io.crypten4j.nn.onnx.internal.ml.cells.TextWords;
import io.crypten4j.nn.onnx.internal.ml.trace.CellReads;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The values of a graph that are texts. In the lowered graph each is a hash, and only the owner
 * knows of what.
 */
final class TextValues {
  /** The standard's number for the type. */
  static final int TYPE = 8;

  private static final Set<String> MOVES =
      Set.of(
          "ArrayFeatureExtractor",
          "Concat",
          "Expand",
          "Flatten",
          "Gather",
          "GatherElements",
          "Identity",
          "Reshape",
          "Slice",
          "Split",
          "Squeeze",
          "Tile",
          "Transpose",
          "Unsqueeze",
          "Where");
  private static final Set<String> READERS =
      Set.of("CategoryMapper", "Equal", "LabelEncoder", "OneHotEncoder", "Shape", "Size");

  /** Outputs have room for at least 32 bytes. */
  private static final int LEAST_WORDS = 4;

  /**
   * What a value may hold.
   *
   * @param open whether it may also hold an input's texts
   * @param spelt writes its bytes in some shorter way than by looking its hashes up
   */
  record Vocabulary(Set<String> texts, boolean open, @Nullable Supplier<String> spelt) {
    static Vocabulary of(Collection<String> texts) {
      return new Vocabulary(new LinkedHashSet<>(texts), false, null);
    }

    Vocabulary and(Vocabulary other) {
      return new Vocabulary(CellReads.union(texts, other.texts), open || other.open, null);
    }
  }

  private final Map<String, Vocabulary> all = new HashMap<>();

  /** The padded number of words that holds each of the texts. */
  static int words(Collection<String> texts) {
    return PaddedSizes.powerOfTwo(
        Math.max(LEAST_WORDS, texts.stream().mapToInt(TextWords::length).max().orElse(0)));
  }

  void add(String name, Vocabulary vocabulary) {
    all.put(name, vocabulary);
  }

  Optional<Vocabulary> find(String name) {
    return Optional.ofNullable(all.get(name));
  }

  /** Gives its hashes. */
  PlainTensor addConstant(TensorProto tensor) {
    Texts texts =
        new Texts(
            Tensors.shape(tensor),
            tensor.getStringDataList().stream().map(ByteString::toStringUtf8).toList());
    add(tensor.getName(), Vocabulary.of(texts.values()));
    return TextWords.hashes(texts);
  }

  /** Notes whether a node moves texts, and returns it in a form that suits their hashes. */
  NodeProto follow(NodeProto given) {
    Optional<Vocabulary> read =
        given.getInputList().stream()
            .map(all::get)
            .filter(Objects::nonNull)
            .reduce(Vocabulary::and);
    boolean toText =
        given.getOpType().equals("Cast")
            && Graphs.attribute(given, "to").filter(to -> to.getI() == TYPE).isPresent();
    if (read.isEmpty() && toText) {
      throw new IllegalArgumentException("a number cannot be made a text");
    }
    if (read.isEmpty() || READERS.contains(given.getOpType())) {
      return given;
    }
    NodeProto node =
        toText ? given.toBuilder().setOpType("Identity").clearAttribute().build() : given;
    if (!MOVES.contains(node.getOpType())) {
      throw new IllegalArgumentException(
          "its input is a text, which can only be moved, compared or encoded");
    }
    Vocabulary result =
        node.getOpType().equals("Identity") ? read.get() : read.get().and(read.get());
    node.getOutputList().forEach(name -> add(name, result));
    return node;
  }
}
