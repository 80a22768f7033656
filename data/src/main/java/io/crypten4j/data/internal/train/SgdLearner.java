package io.crypten4j.data.internal.train;

import io.crypten4j.core.Party;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.dataset.JointPreprocessing;
import io.crypten4j.nn.Layer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/**
 * A multilayer perceptron, trained by stochastic gradient descent. Without hidden layers it is
 * linear or logistic regression.
 *
 * @param epochs empty for a number that suits the rows
 * @param seed of the initial weights and the batches
 */
public record SgdLearner(List<Integer> hidden, OptionalInt epochs, long seed)
    implements TabularLearner {
  @Override
  public Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    options.put(
        "hidden",
        hidden.isEmpty()
            ? "0"
            : hidden.stream().map(String::valueOf).collect(Collectors.joining(",")));
    options.put("epochs", epochs.isPresent() ? String.valueOf(epochs.getAsInt()) : "default");
    return options;
  }

  @Override
  public Trainer newTrainer(Dataset data) {
    return new SgdTrainer(this, data);
  }

  @Override
  public JointPreprocessing.Revealed revealTo(
      Party recipient, Layer model, JointPreprocessing preprocessing) {
    return preprocessing.reveal(recipient, model, Optional.empty());
  }
}
