package io.crypten4j.nn.spi;

import io.crypten4j.autograd.Tensor;
import java.util.Map;

/** A model as it is run for a client who codes its own inputs, and alone reads the outputs. */
public interface CodedModel {
  /** By name, in the model's order. */
  Map<String, InputCoding> inputs();

  /** By name: the model's outputs in order, and then the rejections if it can have any. */
  Map<String, OutputCoding> outputs();

  /**
   * Takes inputs as {@link InputCoding#encode} gives them. A rejected row raises no alarm, and
   * spoils no other.
   */
  Map<String, Tensor> run(Map<String, Tensor> inputs);
}
