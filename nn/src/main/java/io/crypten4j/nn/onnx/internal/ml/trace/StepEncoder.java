package io.crypten4j.nn.onnx.internal.ml.trace;

import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/**
 * An operator whose results depend only on where each element lies among some keys.
 *
 * @param realKeys whether it takes reals, and not integers
 * @param rules one for each result of an element
 * @param addsAxis whether an element's results lie along a new last dimension
 * @param keys how many keys the rules have between them
 */
public record StepEncoder(
    boolean realKeys, ElementType type, List<Rule> rules, boolean addsAxis, int keys) {
  /** Every rule is tried at every cut of its column. */
  private static final long MAX_TRIALS = 1 << 27;

  /** A function of words that is constant between its keys. */
  public record Rule(long[] keys, LongUnaryOperator function) {
    /** A table's value, or the default. */
    public static Rule lookup(Map<Long, Long> table, long otherwise) {
      return new Rule(
          table.keySet().stream().mapToLong(Long::longValue).toArray(),
          key -> table.getOrDefault(key, otherwise));
    }
  }

  /** One result for each element. */
  public static StepEncoder of(boolean realKeys, ElementType type, Rule rule) {
    return new StepEncoder(realKeys, type, List.of(rule), false, rule.keys().length);
  }

  public TracedTable apply(TracedTable x) {
    if (x.isReal() != realKeys) {
      throw new IllegalArgumentException("its input is " + x.type() + ", which its keys are not");
    }
    if ((long) x.columns().size() * Math.max(keys, rules.size()) > TracedTable.MAX_WIDTH) {
      throw new IllegalArgumentException(
          "its columns have more than " + TracedTable.MAX_WIDTH + " keys in all");
    }
    if (x.columns().stream().mapToLong(column -> column.cuts().size()).sum() * rules.size()
        > MAX_TRIALS) {
      throw new IllegalArgumentException(
          "its keys and those of the encoders before it make more than " + MAX_TRIALS + " pairs");
    }
    List<TracedColumn> steps =
        x.columns().stream()
            .flatMap(
                column ->
                    rules.stream()
                        .map(rule -> column.stepped(realKeys, rule.keys(), rule.function())))
            .toList();
    return x.stepped(
        type, addsAxis ? Shapes.appended(x.shape(), rules.size()) : x.shape(), steps, keys);
  }
}
