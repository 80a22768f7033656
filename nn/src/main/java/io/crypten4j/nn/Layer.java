package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import java.util.List;
import java.util.Map;

/**
 * A function of a tensor, with any parameters that it has. A method reference such as {@code
 * Tensor::relu} is a layer without parameters. One layer serves plain and secret tensors alike.
 */
@FunctionalInterface
public interface Layer {
  /** Applies the layer. */
  Tensor forward(Tensor input);

  /** The parameters by PyTorch's names, such as {@code 0.weight}, in a fixed order. */
  default Map<String, Parameter> namedParameters() {
    return Map.of();
  }

  /** The parameters, each once. */
  default List<Parameter> parameters() {
    return namedParameters().values().stream().distinct().toList();
  }

  /** Replaces every plain parameter by a sharing of the owner's value, and returns this layer. */
  default Layer secret(Party owner) {
    for (Parameter parameter : parameters()) {
      Tensor value = parameter.get();
      if (!value.isSecret()) {
        parameter.set(Tensor.secret(owner, value.shape(), DType.REAL, value::plain));
      }
    }
    return this;
  }
}
