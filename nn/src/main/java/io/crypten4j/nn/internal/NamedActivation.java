package io.crypten4j.nn.internal;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.Layer;
import java.util.List;

/**
 * An activation whose settings an export can read.
 *
 * @param name the method of {@link Tensor} that it calls
 * @param settings that method's arguments
 */
public record NamedActivation(String name, Layer function, List<Double> settings) implements Layer {
  @Override
  public Tensor forward(Tensor input) {
    return function.forward(input);
  }
}
