package io.crypten4j.nn.onnx.internal.ops.attention;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;

/** Between {@code [batch, length, heads * size]} and {@code [batch, heads, length, size]}. */
final class Heads {
  private Heads() {}

  /**
   * The heads of a tensor of three dimensions, whose number an attribute gives. One of four has
   * them.
   */
  static Tensor apart(Call call, Tensor x, String attribute) {
    NodeArguments.requireRank(x, 3, 4);
    if (x.dim() == 4) {
      return x;
    }
    long heads = call.integer(attribute);
    if (heads < 1 || x.size(2) % heads != 0) {
      throw new IllegalArgumentException(
          "its "
              + attribute
              + " is "
              + heads
              + ", which does not divide the width of "
              + x.shape());
    }
    return x.reshape(x.size(0), x.size(1), Math.toIntExact(heads), (int) (x.size(2) / heads))
        .transpose(1, 2);
  }

  static Tensor together(Tensor x) {
    return x.transpose(1, 2).flatten(2);
  }

  /** The queries of all heads that share one head of keys, as that head's rows. */
  static Tensor grouped(Tensor queries, Tensor keys, Tensor values) {
    int groups = keys.size(1);
    if (groups == 0
        || queries.size(1) % groups != 0
        || queries.size(0) != keys.size(0)
        || queries.size(3) != keys.size(3)) {
      throw Shapes.mismatch(
          "the queries and the keys", queries.shape(), keys.shape(), "do not fit as heads");
    }
    if (!keys.shape().with(3, 1).equals(values.shape().with(3, 1))) {
      throw Shapes.mismatch(
          "the keys and the values",
          keys.shape(),
          values.shape(),
          "do not fit: each key needs one value");
    }
    return queries.reshape(
        queries.size(0), groups, queries.size(1) / groups * queries.size(2), queries.size(3));
  }
}
