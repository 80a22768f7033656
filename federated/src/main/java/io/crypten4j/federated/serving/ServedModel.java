package io.crypten4j.federated.serving;

import io.crypten4j.federated.internal.quota.QuotaBook;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An ONNX model, and the queries that its owner accepts. Every input but a boolean one needs a
 * range. A client refuses values outside it, and the servers clamp those of one that cheats.
 * Immutable.
 */
public final class ServedModel {
  private final Path file;
  private final @Nullable InputRange range;
  private final Map<String, InputRange> ranges;
  private final int maxValues;
  private final int maxSize;
  private final long quota;
  private final @Nullable Path quotaFile;

  private ServedModel(
      Path file,
      @Nullable InputRange range,
      Map<String, InputRange> ranges,
      int maxValues,
      int maxSize,
      long quota,
      @Nullable Path quotaFile) {
    ServerOptions.requireWithin("the most values of a query", maxValues, ServingMessages.MAX_WORDS);
    ServerOptions.requireWithin("the largest open size", maxSize, ServingMessages.MAX_WORDS);
    this.file = file;
    this.range = range;
    this.ranges = Map.copyOf(ranges);
    this.maxValues = maxValues;
    this.maxSize = maxSize;
    this.quota = QuotaBook.checkedLimit(quota);
    this.quotaFile = quotaFile;
  }

  /**
   * A model without ranges so far, for queries of up to 2^20 values and open sizes up to 1,024,
   * with a quota of 10,000 rows for each client.
   */
  public static ServedModel of(Path file) {
    return new ServedModel(file, null, Map.of(), 1 << 20, 1024, 10_000, null);
  }

  /** Sets the range of every input that has none of its own. */
  public ServedModel withRange(InputRange all) {
    return new ServedModel(file, all, ranges, maxValues, maxSize, quota, quotaFile);
  }

  /** Sets the range of one input. */
  public ServedModel withRange(String input, InputRange own) {
    Map<String, InputRange> more = new HashMap<>(ranges);
    more.put(input, own);
    return new ServedModel(file, range, more, maxValues, maxSize, quota, quotaFile);
  }

  /** Sets the most elements in all inputs of one query, and of one batch: up to 2^23. */
  public ServedModel withMaxValues(int values) {
    return new ServedModel(file, range, ranges, values, maxSize, quota, quotaFile);
  }

  /** Sets the most that a client may choose for a size that the model leaves open. */
  public ServedModel withMaxSize(int size) {
    return new ServedModel(file, range, ranges, maxValues, size, quota, quotaFile);
  }

  /**
   * Sets how many rows each client may have answered in all: 0 to 10^15. It is one of the terms.
   * {@link InferenceServer#setQuota} gives one client another limit.
   */
  public ServedModel withQuota(long rows) {
    return new ServedModel(file, range, ranges, maxValues, maxSize, rows, quotaFile);
  }

  /**
   * Sets the {@link QuotaFile} in which the owner counts the rows. By default it is named after the
   * owner's key, in {@code $XDG_STATE_HOME/crypten4j} or else {@code ~/.local/state/crypten4j}.
   */
  public ServedModel withQuotaFile(Path counts) {
    return new ServedModel(file, range, ranges, maxValues, maxSize, quota, counts);
  }

  /** How many rows each client may have answered in all. */
  public long quota() {
    return quota;
  }

  /** The most elements in all inputs of one query. */
  public int maxValues() {
    return maxValues;
  }

  /** The most that a client may choose for an open size. */
  public int maxSize() {
    return maxSize;
  }

  @Nullable Path quotaFile() {
    return quotaFile;
  }

  Path file() {
    return file;
  }

  @Nullable InputRange range() {
    return range;
  }

  Map<String, InputRange> ranges() {
    return ranges;
  }
}
