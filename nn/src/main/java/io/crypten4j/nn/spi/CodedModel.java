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
   * Takes inputs as {@link InputCoding#encode} gives them. A rejected row raises no alarm, and all
   * the other outputs are then zeros.
   */
  Map<String, Tensor> run(Map<String, Tensor> inputs);

  /**
   * The SHA-256 of the outline and of every secret constant, at the model's owner. It lets anyone
   * test a guess of the weights, so keep it there.
   */
  byte[] digest();
}
