package io.crypten4j.federated.serving;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An ONNX model, and the queries that its owner accepts.
 *
 * @param range for every input that {@code ranges} does not name
 * @param maxValues the most elements in all inputs of one query
 * @param maxSize the most that a client may choose for a size that the model leaves open
 */
public record ServedModel(
    Path file,
    @Nullable InputRange range,
    Map<String, InputRange> ranges,
    int maxValues,
    int maxSize) {
  /** Refuses limits that are out of range. */
  public ServedModel {
    ranges = Map.copyOf(ranges);
    ServerOptions.requireWithin("the most values of a query", maxValues, Wire.MAX_WORDS);
    ServerOptions.requireWithin("the largest open size", maxSize, Wire.MAX_WORDS);
  }

  /** A model without ranges so far, for queries of up to 2^20 values and open sizes up to 1,024. */
  public static ServedModel of(Path file) {
    return new ServedModel(file, null, Map.of(), 1 << 20, 1024);
  }

  /** With a range for every input that has none of its own. */
  public ServedModel withRange(InputRange all) {
    return new ServedModel(file, all, ranges, maxValues, maxSize);
  }

  /** With a range for one input. */
  public ServedModel withRange(String input, InputRange own) {
    Map<String, InputRange> more = new HashMap<>(ranges);
    more.put(input, own);
    return new ServedModel(file, range, more, maxValues, maxSize);
  }

  /** With other limits on a query. */
  public ServedModel withLimits(int values, int size) {
    return new ServedModel(file, range, ranges, values, size);
  }
}
