package io.crypten4j.data.internal.model;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.data.DataException;
import java.util.Map;
import java.util.stream.IntStream;

/** The named tensors of a model that a file holds. Whatever does not fit is refused as damage. */
public record SavedState(Map<String, Tensor> tensors) {
  /** Stands for a size that may be any but 0. */
  public static final int ANY = -1;

  /** The tensor of this name, which must have these sizes. */
  public Tensor get(String name, int... sizes) {
    Tensor tensor = tensors.get(name);
    if (tensor == null
        || tensor.dim() != sizes.length
        || tensor.numel() == 0
        || IntStream.range(0, sizes.length)
            .anyMatch(dim -> sizes[dim] != ANY && sizes[dim] != tensor.size(dim))) {
      throw damaged(name);
    }
    return tensor;
  }

  /** The same for one that must hold secret integers. */
  public Tensor secretIntegers(String name, int... sizes) {
    Tensor tensor = get(name, sizes);
    if (!tensor.isSecret() || tensor.dtype() != DType.INT) {
      throw damaged(name);
    }
    return tensor;
  }

  public static DataException damaged(String name) {
    return new DataException(
        "the saved model is damaged: its '" + name + "' is missing, or does not fit the rest");
  }
}
