package io.crypten4j.nn.spi;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.Layer;

/** A layer of another module that can be exported. */
public interface OnnxForm {
  /** A graph of opset 17 that is being written. Methods return the name that they define. */
  interface Graph {
    /** A node without attributes. */
    String node(String operator, String... inputs);

    /** A node with one integer attribute. */
    String nodeWith(String attribute, long value, String operator, String... inputs);

    /** Reals become 32-bit floats, and the rest 64-bit integers. */
    String constant(String name, Tensor values);
  }

  /** Writes the layer's nodes, and gives the name of its output. */
  String write(Graph graph, String input, Inner inner);

  /** Writes the layers that another is made of. */
  interface Inner {
    /** Gives the name of the output. The example has the input's shape. */
    String write(Layer layer, String input, Tensor example);
  }
}
