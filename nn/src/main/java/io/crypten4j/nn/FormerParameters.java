package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Opens a checkpoint in which an imported model's fixed tables, such as rotary frequencies, were
 * parameters. They are buffers of the same names, and the optimiser's entries for them are dropped.
 */
final class FormerParameters {
  private static final Pattern ENTRY = Pattern.compile("(\\d{1,9})(\\..+)");

  private FormerParameters() {}

  /**
   * A saved optimiser's state, by the positions that the model's parameters have now.
   *
   * @param savedNames of the saved model's state, which begins with its parameters
   */
  static Map<String, Tensor> dropped(
      Map<String, Tensor> saved, Set<String> savedNames, Layer model, Optimizer optimizer) {
    long count = saved.keySet().stream().filter(name -> name.endsWith(".step")).count();
    List<String> before = savedNames.stream().limit(count).toList();
    List<String> now = new ArrayList<>(before);
    now.removeAll(model.namedBuffers().keySet());
    if (!optimizer.parameters().equals(model.parameters())
        || !now.equals(List.copyOf(model.namedParameters().keySet()))) {
      return saved;
    }
    Map<String, Tensor> kept = new LinkedHashMap<>();
    saved.forEach(
        (name, value) -> {
          Matcher entry = ENTRY.matcher(name);
          if (!entry.matches() || Integer.parseInt(entry.group(1)) >= before.size()) {
            kept.put(name, value);
            return;
          }
          int position = now.indexOf(before.get(Integer.parseInt(entry.group(1))));
          if (position >= 0) {
            kept.put(position + entry.group(2), value);
          }
        });
    return kept;
  }
}
