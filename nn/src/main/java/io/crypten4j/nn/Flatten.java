package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;

/** Joins the dimensions from {@code startDim} to {@code endDim}, both included, into one. */
public record Flatten(int startDim, int endDim) implements Layer {
  /** Joins all but the batch. */
  public Flatten() {
    this(1, -1);
  }

  @Override
  public Tensor forward(Tensor input) {
    return input.flatten(startDim, endDim);
  }
}
