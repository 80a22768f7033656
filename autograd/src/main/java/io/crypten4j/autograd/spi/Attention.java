package io.crypten4j.autograd.spi;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.internal.graph.Tape;
import io.crypten4j.autograd.internal.graph.TensorOp;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Arithmetic;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Scaled dot-product attention, for the tensor operation and for the layers. */
public final class Attention {
  private static final String NAME = "scaledDotProductAttention";

  private Attention() {}

  /** Refuses shapes that do not fit, before anything is planned. */
  public static void check(Tensor query, Tensor key, Tensor value, @Nullable Tensor mask) {
    if (query.dim() < 2
        || key.dim() < 2
        || query.size(-1) != key.size(-1)
        || query.size(-1) == 0
        || key.size(-2) == 0) {
      throw Shapes.mismatch(
          NAME, query.shape(), key.shape(), "do not fit: queries and keys must have one length");
    }
    if (value.dim() < 2 || value.size(-2) != key.size(-2)) {
      throw Shapes.mismatch(
          NAME, key.shape(), value.shape(), "do not fit: each key needs one value");
    }

    Shape scoreShape =
        Shapes.broadcast(
            NAME, query.shape().with(-1, 1), key.shape().with(-2, 1).with(-1, key.size(-2)));
    Shapes.broadcast(NAME, scoreShape.with(-1, 1), value.shape().with(-2, 1));
    if (mask != null) {
      Shapes.broadcast(NAME, scoreShape, mask.shape());
    }
  }

  /**
   * {@code softmax(q k^T / sqrt(d)) v}.
   *
   * @param mask applied to the scores
   * @param dropout applied to their softmax
   */
  public static Tensor scaledDotProductAttention(
      Tensor query,
      Tensor key,
      Tensor value,
      UnaryOperator<Tensor> mask,
      UnaryOperator<Tensor> dropout) {
    Tensor products = query.matmul(key.transpose(-1, -2));
    Tensor root = Tensor.scalar(Math.sqrt(query.size(-1)));
    Tensor scores =
        Tape.record(
            Arithmetic.divBySize(Value.of(products), root.item()),
            new TensorOp.Div(root, null),
            products,
            root);
    return dropout.apply(mask.apply(scores).softmax(-1)).matmul(value);
  }

  /** Scores under booleans that are true where attention is forbidden, or plus reals. */
  public static Tensor masked(Tensor scores, Tensor mask) {
    return scores.add(
        mask.dtype() == DType.BOOL ? Tensor.scalar(Double.NEGATIVE_INFINITY).keep(mask) : mask);
  }

  /** Scores with which no query looks at a later key. */
  public static Tensor causal(Tensor scores) {
    return masked(
        scores, Tensor.arange(scores.size(-1)).gt(Tensor.arange(scores.size(-2)).unsqueeze(1)));
  }
}
