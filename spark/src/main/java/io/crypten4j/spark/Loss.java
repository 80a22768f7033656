package io.crypten4j.spark;

import io.crypten4j.autograd.Tensor;
import java.io.Serializable;

/** What training lowers, such as {@code Tensor::mseLoss}. It runs in the tasks. */
@FunctionalInterface
public interface Loss extends Serializable {
  /**
   * The mean loss of some rows.
   *
   * @param labels reals, with a row for each row and a column for each label column
   */
  Tensor apply(Tensor output, Tensor labels);
}
