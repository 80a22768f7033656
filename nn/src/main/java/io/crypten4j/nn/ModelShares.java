package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.io.Shares;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps a model between sessions without revealing it. Every party makes the same call, with a file
 * of its own. To go on training later, use {@link Checkpoints}, which keeps the optimiser too.
 */
public final class ModelShares {
  private ModelShares() {}

  /** Saves the model's {@link Layer#state} under its names, as {@link Shares#save} does. */
  public static void save(Session mpc, Layer model, Path file) {
    Shares.save(mpc, model.state(), file);
  }

  /**
   * Loads what the same parties saved into a model of the same architecture, and returns that
   * model. A file of another architecture is refused, and changes nothing.
   */
  public static <L extends Layer> L load(Session mpc, L model, Path file) {
    Map<String, Tensor> state = new LinkedHashMap<>();
    Shares.load(mpc, file).tensors().forEach((name, value) -> state.put(name, Tensor.of(value)));
    model.loadState(state);
    return model;
  }
}
