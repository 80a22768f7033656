package io.crypten4j.autograd;

import io.crypten4j.autograd.internal.ops.HiddenOrder;
import io.crypten4j.autograd.internal.ops.Moves;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.words.random.Permutations;
import java.util.function.UnaryOperator;

/**
 * A plain or secret permutation that moves the rows of any number of tensors, each in linear time.
 * No member learns anything of a secret one. Gradients follow their rows.
 */
public final class RowOrder {
  private final int rows;
  private final UnaryOperator<Tensor> forth;
  private final UnaryOperator<Tensor> back;

  private RowOrder(Tensor order) {
    rows = order.numel();
    if (order.isSecret()) {
      HiddenOrder hidden = new HiddenOrder(order);
      forth = hidden::apply;
      back = hidden::undo;
    } else {
      int[] sources = HiddenOrder.checked(order);
      int[] targets = Permutations.inverse(sources);
      forth = x -> Moves.take(x, 0, sources);
      back = x -> Moves.take(x, 0, targets);
    }
  }

  /**
   * The order in which row {@code order[i]} comes to place {@code i}. A secret one is tested, so
   * this waits, as a reveal does.
   *
   * @param order a vector that holds each of the integers from 0 to its length less 1
   * @throws IllegalArgumentException at every party if it does not. The session stays usable
   */
  public static RowOrder of(Tensor order) {
    if (order.dim() != 1 || order.dtype() != DType.INT) {
      throw new IllegalArgumentException(
          "permuteRows: the order is " + order + "; expected a vector of integers");
    }
    if (order.isSecret()) {
      HiddenOrder.requireChecksum(order);
    }
    return new RowOrder(order);
  }

  /** The order that sorts a vector, in {@code n log² n}. Equal keys stay in their order. */
  public static RowOrder sorting(Tensor key, boolean descending) {
    if (key.dim() != 1) {
      throw new IllegalArgumentException("sortRows: the key is " + key + "; expected a vector");
    }
    return new RowOrder(key.detach().sort(0, descending).indices());
  }

  /** The rows in this order. */
  public Tensor apply(Tensor x) {
    return forth.apply(requireRows(x));
  }

  /** The rows back where {@link #apply} took them from. */
  public Tensor undo(Tensor x) {
    return back.apply(requireRows(x));
  }

  private Tensor requireRows(Tensor x) {
    if (x.dim() == 0 || x.size(0) != rows) {
      throw new IllegalArgumentException(
          "an order of " + rows + " rows cannot move a tensor of shape " + x.shape());
    }
    return x;
  }

  @Override
  public String toString() {
    return "RowOrder[rows=" + rows + "]";
  }
}
