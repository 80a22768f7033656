package io.crypten4j.data.internal.cuts;

import io.crypten4j.autograd.Tensor;
import java.util.List;

/** Finds the cuts of a data set's inputs. Every party calls it. */
@FunctionalInterface
public interface CutSource {
  /**
   * Cuts each input into at most so many buckets.
   *
   * @param x all rows' inputs
   * @param training the rows that may have a say
   */
  List<CutGroup> find(Tensor x, int[] training, int buckets);
}
