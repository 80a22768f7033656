package io.crypten4j.data.internal.model;

import io.crypten4j.autograd.Tensor;

/**
 * Full binary trees of one depth, plain or secret. Nodes stand level by level, so those below node
 * i are 2i + 1 and 2i + 2. A row goes to the first of them if its input is below the threshold.
 *
 * @param inputs by tree and node: the number of the input that is tested
 * @param thresholds by tree and node. One that no input is below is {@link #NEVER}
 * @param leaves by tree, leaf and output: what is added to a row's outputs
 */
public record Trees(Tensor inputs, Tensor thresholds, Tensor leaves) {
  /** The threshold of a node that does not split. */
  public static final double NEVER = -1024;
}
