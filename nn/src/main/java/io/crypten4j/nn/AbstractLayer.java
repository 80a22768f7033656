package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The base of a layer with named parts, as PyTorch's {@code Module} is.
 *
 * <pre>{@code
 * final class Residual extends AbstractLayer {
 *   private final Layer fc = child("fc", new Linear(16, 16));
 *   private final Parameter gain = parameter("gain", Tensor.ones(16));
 *
 *   public Tensor forward(Tensor x) {
 *     return x.add(fc.forward(x).relu().mul(gain.get()));
 *   }
 * }
 * }</pre>
 */
public abstract class AbstractLayer implements Layer {
  private final Map<String, Layer> children = new LinkedHashMap<>();
  private final Map<String, Parameter> parameters = new LinkedHashMap<>();
  private final Map<String, Parameter> buffers = new LinkedHashMap<>();
  private boolean training = true;

  /** A layer with no parts yet, in training mode. */
  protected AbstractLayer() {}

  /** Adds a layer under this name, and returns it. */
  protected final <L extends Layer> L child(String name, L layer) {
    children.put(unused(name), layer);
    return layer;
  }

  /** Adds a trainable parameter under this name. */
  protected final Parameter parameter(String name, Tensor initial) {
    Parameter parameter = new Parameter(initial);
    parameters.put(unused(name), parameter);
    return parameter;
  }

  /** Adds reals that are saved, shared and revealed with the parameters, but not trained. */
  protected final Parameter buffer(String name, Tensor initial) {
    Parameter buffer = new Parameter(initial);
    buffer.setFrozen(true);
    buffers.put(unused(name), buffer);
    return buffer;
  }

  private String unused(String name) {
    if (name.isEmpty()
        || name.contains(".")
        || children.containsKey(name)
        || parameters.containsKey(name)
        || buffers.containsKey(name)) {
      throw new IllegalArgumentException(
          "cannot name a part '" + name + "'; expected a name that is new here and has no dot");
    }
    return name;
  }

  @Override
  public final Map<String, Layer> children() {
    return Collections.unmodifiableMap(children);
  }

  @Override
  public final Map<String, Parameter> namedParameters() {
    return States.nested(parameters, children, Layer::namedParameters);
  }

  @Override
  public final Map<String, Parameter> namedBuffers() {
    return States.nested(buffers, children, Layer::namedBuffers);
  }

  @Override
  public final boolean isTraining() {
    return training;
  }

  @Override
  public Layer train(boolean training) {
    this.training = training;
    return Layer.super.train(training);
  }

  static @Nullable Tensor valueOf(@Nullable Parameter optional) {
    return optional == null ? null : optional.get();
  }
}
