package io.crypten4j.data.internal.model;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.AbstractLayer;
import io.crypten4j.nn.Layer;
import java.util.Map;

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

  /** The model that had this state, and must have so many inputs and outputs. */
  public static BoostedModel load(Map<String, Tensor> state, int inputs, int outputs) {
    SavedState saved = new SavedState(state);
    Tensor leaves = saved.get(LEAVES, SavedState.ANY, SavedState.ANY, outputs);
    int[] nodes = {leaves.size(0), leaves.size(1) - 1};
    if (Integer.bitCount(leaves.size(1)) != 1) {
      throw SavedState.damaged(LEAVES);
    }
    return new BoostedModel(
        Perceptron.linear(
            saved.get(LINEAR + ".0.weight", outputs, inputs),
            saved.get(LINEAR + ".0.bias", outputs)),
        new Trees(saved.get(INPUTS, nodes), saved.get(THRESHOLDS, nodes), leaves));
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
