package io.crypten4j.data.internal.model;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.AbstractLayer;
import io.crypten4j.nn.Layer;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** A linear model, plus trees on the same inputs. */
public final class BoostedModel extends AbstractLayer {
  private static final String LINEAR = "linear";
  private static final String INPUTS = "inputs";
  private static final String THRESHOLDS = "thresholds";
  private static final String LEAVES = "leaves";

  private final Layer linear;
  private final Parameter inputs;
  private final Parameter thresholds;
  private final Parameter leaves;

  public BoostedModel(Layer linear, Trees trees) {
    this.linear = child(LINEAR, linear);
    inputs = buffer(INPUTS, trees.inputs());
    thresholds = buffer(THRESHOLDS, trees.thresholds());
    leaves = buffer(LEAVES, trees.leaves());
  }

  /** Whether this is the state of such a model, and not of a {@link Perceptron}. */
  public static boolean hasTrees(Map<String, Tensor> state) {
    return state.containsKey(LEAVES);
  }

  /** The model that had this state. */
  public static BoostedModel load(Map<String, Tensor> state) {
    Function<String, Tensor> part = name -> Objects.requireNonNull(state.get(name));
    return new BoostedModel(
        Perceptron.linear(part.apply(LINEAR + ".0.weight"), part.apply(LINEAR + ".0.bias")),
        new Trees(part.apply(INPUTS), part.apply(THRESHOLDS), part.apply(LEAVES)));
  }

  public Layer linear() {
    return linear;
  }

  public Trees trees() {
    return new Trees(inputs.get(), thresholds.get(), leaves.get());
  }

  @Override
  public Tensor forward(Tensor x) {
    return linear.forward(x).add(trees().forward(x));
  }
}
