package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The label of each row's highest score. The first wins a tie. */
final class TopLabels {
  /** Up to here, comparing all pairs takes fewer rounds than an argmax and a lookup. */
  private static final int FEW_CLASSES = 5;

  private TopLabels() {}

  /**
   * Gives a label for each row of scores.
   *
   * @param labels an element or a row for each class
   * @param scores a column for each class, or one that is above 0 for the second of two
   */
  static Tensor of(Tensor labels, Tensor scores) {
    NodeArguments.requireRank(scores, 2, 2);
    int classes = labels.size(0);
    if (classes > FEW_CLASSES) {
      return labels.take(scores.argmax(1), 0);
    }
    List<List<Tensor>> duels =
        IntStream.range(0, classes).<List<Tensor>>mapToObj(k -> new ArrayList<>()).toList();
    for (int late = 1; late < classes; late++) {
      for (int early = 0; early < late; early++) {
        Tensor wins =
            scores.size(1) == 1
                ? scores.select(1, 0).gt(0)
                : scores.select(1, late).gt(scores.select(1, early));
        duels.get(late).add(wins);
        duels.get(early).add(wins.logicalNot());
      }
    }
    Shape shape = labels.shape().with(0, scores.size(0));
    Tensor first = labels.narrow(0, 0, 1);
    Tensor label = first.expand(shape);
    for (int k = 1; k < classes; k++) {
      Tensor top = duels.get(k).stream().reduce(Tensor::logicalAnd).orElseThrow();
      Tensor change = labels.narrow(0, k, 1).sub(first).expand(shape);
      label = label.add(change.keep(NodeArguments.alignedAt(top, 0, shape.rank())));
    }
    return label;
  }
}
