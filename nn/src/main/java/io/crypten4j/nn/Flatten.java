package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;

/** Joins neighbouring dimensions into one. */
public final class Flatten implements Layer {
  private final int startDim;
  private final int endDim;

  /** Joins all but the batch. */
  public Flatten() {
    this(1, -1);
  }

  /** Joins the dimensions from one to another, both included. */
  public Flatten(int startDim, int endDim) {
    this.startDim = startDim;
    this.endDim = endDim;
  }

  @Override
  public Tensor forward(Tensor input) {
    return input.flatten(startDim, endDim);
  }
}
