package io.crypten4j.federated.split;

import io.crypten4j.autograd.Tensor;

/** What validation measures in each row. */
final class Metrics {
  private Metrics() {}

  /** Shapes that only broadcast would compare each row's answer with other rows' labels. */
  static Tensor isRight(Tensor outputs, Tensor labels) {
    if (outputs.dim() == 2 && outputs.size(1) > 1) {
      if (labels.shape().equals(outputs.shape())) {
        return outputs.argmax(1).eq(labels.argmax(1));
      }
      if (labels.numel() == outputs.size(0)) {
        return outputs.argmax(1).eq(labels.reshape(-1));
      }
    }
    throw new IllegalArgumentException(
        "accuracy needs an output for each of two or more classes, and class numbers"
            + " or one-hot rows as labels, not shapes "
            + outputs.shape()
            + " and "
            + labels.shape()
            + "; use revealMean for others");
  }

  static Tensor sum(String metric, Tensor values, int rows) {
    if (values.dim() == 0 || values.size(0) != rows || values.numel() != rows) {
      throw new IllegalArgumentException(
          "the metric '"
              + metric
              + "' has shape "
              + values.shape()
              + " for a batch of "
              + rows
              + " rows; expected one number for each row");
    }
    return values.sum();
  }
}
