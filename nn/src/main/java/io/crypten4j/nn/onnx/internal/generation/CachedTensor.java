package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.autograd.Tensor;
import java.util.List;

/**
 * Keys or values between two steps. Some exports stack those of all layers in one tensor. The
 * layers are then kept apart, since a slice of the stack would be opened afresh.
 *
 * @param parts along the first dimension
 */
record CachedTensor(List<Tensor> parts) {
  static CachedTensor of(Tensor whole) {
    return new CachedTensor(List.of(whole));
  }

  boolean isStack() {
    return parts.size() > 1;
  }

  /** The tensor itself, or for a stack zeros of its shape that take no room. */
  Tensor standIn() {
    return isStack() ? Tensor.full(parts.get(0).shape().with(0, parts.size()), 0) : parts.get(0);
  }

  Tensor joined() {
    return isStack() ? Tensor.cat(0, parts) : parts.get(0);
  }
}
