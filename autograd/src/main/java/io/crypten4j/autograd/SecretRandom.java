package io.crypten4j.autograd;

import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.ops.Casts;
import io.crypten4j.core.internal.ops.Sampling;
import io.crypten4j.core.internal.value.Context;
import io.crypten4j.core.internal.value.Plain;
import java.util.List;

/**
 * Random secret tensors that no member knows, the dealer included: every party adds a private part.
 */
public final class SecretRandom {
  private final Context context;

  private SecretRandom(Context context) {
    this.context = context;
  }

  /** Draws in this session. */
  public static SecretRandom of(Session session) {
    return new SecretRandom(Context.of(session));
  }

  /** Uniform reals in [0, 1). */
  public Tensor uniform(Shape shape) {
    return Tensor.of(Sampling.uniform(context, shape));
  }

  /** Standard normal reals. The tails end at about 7.4. */
  public Tensor normal(Shape shape) {
    return Tensor.of(Sampling.normal(context, shape));
  }

  /** Booleans that are true with a public probability, which is rounded to 31 bits. */
  public Tensor bernoulli(double probability, Shape shape) {
    if (!(probability >= 0 && probability <= 1)) {
      throw new IllegalArgumentException(
          "bernoulli: the probability is " + probability + "; expected 0 to 1");
    }
    return Tensor.of(Sampling.bernoulli(context, probability, shape));
  }

  /** Booleans that are true with each element's probability, which may be secret. */
  public Tensor bernoulli(Tensor probabilities) {
    return uniform(probabilities.shape()).lt(probabilities);
  }

  /**
   * Positions along the last dimension, drawn with replacement in proportion to their weights.
   * Weights must not be negative, and their sum must be positive and in range.
   *
   * @return integers in the weights' shape, with {@code draws} as the last size
   */
  public Tensor choice(Tensor weights, int draws) {
    if (weights.dim() == 0 || weights.size(-1) == 0 || draws < 0) {
      throw new IllegalArgumentException(
          "choice: cannot draw " + draws + " from weights of shape " + weights.shape());
    }
    if (!weights.isSecret()
        && (weights.lt(0).any().plain().item() != 0
            || weights.sum(-1).le(0).any().plain().item() != 0)) {
      throw new IllegalArgumentException(
          "choice: a weight is negative, or a row's weights are all zero");
    }
    Tensor known =
        weights.isSecret()
            ? weights
            : weights
                .div(weights.sum(-1, true))
                .mul(Math.scalb(1.0, context.machine().rangeBits() - 1));
    return Tensor.of(Sampling.choice(secret(known).data, draws));
  }

  /** The rows in an order that no member knows. */
  public Tensor shuffle(Tensor rows) {
    return shuffle(List.of(rows)).get(0);
  }

  /** Several tensors' rows in one such order, so that they still line up. */
  public List<Tensor> shuffle(List<Tensor> tensors) {
    for (Tensor tensor : tensors) {
      if (tensor.dim() == 0 || tensor.size(0) != tensors.get(0).size(0)) {
        throw Shapes.mismatch(
            "shuffle",
            tensors.get(0).shape(),
            tensor.shape(),
            "do not have the same number of rows");
      }
    }
    if (tensors.isEmpty()) {
      return List.of();
    }
    Sampling.Order order = Sampling.order(context, tensors.get(0).size(0));
    return tensors.stream()
        .map(
            tensor ->
                Graph.record(
                    order.apply(secret(tensor).data),
                    tensor,
                    g -> Tensor.of(order.undo(secret(g).data))))
        .toList();
  }

  private Tensor secret(Tensor tensor) {
    return tensor.data instanceof Plain plain ? Tensor.of(Casts.constant(context, plain)) : tensor;
  }
}
