package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.nn.onnx.internal.ml.cells.TextWords;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.MlAttributes;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A classifier's labels, which stay with its owner until a row has one.
 *
 * @param texts null if the labels are integers
 */
record ClassLabels(long[] words, @Nullable List<String> texts) {
  /** The integers are in an attribute of this name. */
  static ClassLabels of(MlAttributes node, String integers) {
    List<String> names = node.texts("classlabels_strings");
    ClassLabels labels =
        names.isEmpty() ? new ClassLabels(node.integers(integers), null) : of(names);
    if (labels.count() == 0) {
      throw new IllegalArgumentException("it has no class labels");
    }
    return labels;
  }

  static ClassLabels of(List<String> texts) {
    return new ClassLabels(texts.stream().mapToLong(TextWords::hash).toArray(), texts);
  }

  static ClassLabels of(long no, long yes) {
    return new ClassLabels(new long[] {no, yes}, null);
  }

  int count() {
    return words.length;
  }

  /**
   * Writes the node's first output, from a score for each class or from one for the second of two.
   */
  String write(NodeProto node, String scores, GraphDraft draft, TextValues values) {
    List<String> names = texts;
    if (names != null && node.getOutputCount() > 0) {
      int length = TextValues.words(names);
      long[] bytes =
          names.stream()
              .flatMapToLong(name -> LongStream.of(TextWords.spell(name, length)))
              .toArray();
      Supplier<String> spelt =
          () -> draft.node(MlOperators.LABEL, draft.confidential(bytes, count(), length), scores);
      values.add(
          node.getOutput(0), new TextValues.Vocabulary(new LinkedHashSet<>(names), false, spelt));
    }
    return draft.node(MlOperators.LABEL, draft.confidential(words, count()), scores);
  }
}
