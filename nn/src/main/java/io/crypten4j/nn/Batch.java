package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;

/** Some rows of the inputs, and the same rows of the targets. */
public record Batch(Tensor x, Tensor y) {}
