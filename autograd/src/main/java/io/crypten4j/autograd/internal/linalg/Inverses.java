package io.crypten4j.autograd.internal.linalg;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.internal.graph.Tape;
import io.crypten4j.autograd.internal.graph.TensorOp;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Casts;
import io.crypten4j.core.spi.tensor.ops.Precision;
import io.crypten4j.core.spi.words.layout.Shapes;

/** Inverses and solutions, with their shapes and gradients. */
public final class Inverses {
  private Inverses() {}

  public static Tensor inverse(String name, Tensor matrix) {
    if (matrix.dim() < 2 || matrix.size(-1) != matrix.size(-2)) {
      throw new IllegalArgumentException(
          name + ": shape " + matrix.shape() + " is not a square matrix, or a batch of them");
    }
    if (matrix.numel() == 0) {
      return matrix.to(DType.REAL);
    }
    Tensor values = matrix.detach().to(DType.REAL);
    Tensor inverse =
        matrix.isSecret() ? SecretInverse.of(name, values) : PlainInverse.of(name, values);
    return Tape.record(inverse, new TensorOp.Inverse(inverse), matrix);
  }

  public static Tensor solve(Tensor matrix, Tensor right) {
    boolean vectors =
        right.dim() == 1
            || (matrix.dim() > 1
                && right.shape().equals(Shapes.without(matrix.shape(), matrix.dim() - 1)));
    Tensor columns = vectors ? right.unsqueeze(-1) : right;
    if (matrix.dim() < 2 || columns.dim() < 2 || columns.size(-2) != matrix.size(-2)) {
      throw Shapes.mismatch(
          "solve", matrix.shape(), right.shape(), "do not fit: both must have as many rows");
    }
    Tensor inverse = inverse("solve", matrix);
    // The sides may cancel in the product, so neither is rounded first.
    if (!inverse.isSecret() && Value.of(right) instanceof Secret secret) {
      inverse = withAllDigits(Casts.constant(secret.context(), (Plain) inverse.plain()), inverse);
    }
    Tensor solution = inverse.matmul(withAllDigits(Value.of(columns), columns));
    return vectors ? solution.squeeze(-1) : solution;
  }

  private static Tensor withAllDigits(Value values, Tensor source) {
    return Tape.record(Precision.full(values), new TensorOp.Identity(), source);
  }
}
